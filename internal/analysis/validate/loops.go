package validate

import (
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

// enterLoop checks a loop other than that of a resource or module. ARM has copy for variables, outputs and properties.
func (v *validator) enterLoop(loop *ast.For) {
	v.requireKnown(loop.Source, messages.LateInLoopSource)
	v.at.loops++
	switch parent := v.file.Parent(loop).(type) {
	case *ast.Var:
		v.requireKnown(loop.Body, messages.LateInVariableLoop, parent.Name.Name)
		return
	case *ast.Output, *ast.Assignment:
		return
	case *ast.Property:
		if v.at.arm != nil && !v.at.inExpression {
			if v.at.propertyLoops++; v.at.propertyLoops > 1 {
				v.reportAtKeyword(messages.NestedPropertyLoop, loop)
			} else if v.isInEnvelope(parent) {
				v.reportAtKeyword(messages.LoopInEnvelope, loop)
			}
			return
		}
	}
	v.reportAtKeyword(messages.LoopNotAllowed, loop)
}

// isInEnvelope reports whether a property stands in the entry of an Azure resource itself, where ARM takes copy for
// the resource's own loop.
func (v *validator) isInEnvelope(property *ast.Property) bool {
	return v.file.Parent(property) == ast.Node(v.at.arm.Body) && v.at.arm.Owner.IsAzure() && v.at.part != "dependsOn"
}

func (v *validator) reportAtKeyword(message *messages.Message, loop *ast.For) {
	if v.at.unevaluated {
		return
	}
	span := loop.Span()
	if end := loop.Item.Span().Start; end >= span.Start && v.file.Origin == nil {
		if offset := strings.LastIndex(v.file.Tree.Source[span.Start:end], "for"); offset >= 0 {
			span.Start += int32(offset)
			span.End = span.Start + int32(len("for"))
		}
	}
	v.file.Diagnostics = append(v.file.Diagnostics, message.At(span))
}
