package validate

import (
	"slices"
	"strconv"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// enterLoop checks a loop of values. One that ARM has no copy for becomes a call of map.
func (v *validator) enterLoop(loop *ast.For) {
	v.at.loops++
	filter, _ := model.ItemOf(loop)
	if filter != nil || !v.takesCopy(loop) || !v.at.anyTime && !v.file.KnownAtStart(loop.Source) {
		if v.at.inExpression = true; !v.at.unevaluated {
			v.file.NoteAddition(loop, model.LoopAsValue)
		}
		return
	}
	switch parent := v.file.Parent(loop).(type) {
	case *ast.Var:
		v.requireKnown(loop.Body, messages.LateInVariableLoop, parent.Name.Name)
	case *ast.Property:
		v.at.inExpression = true // the copy of a property cannot hold another
	}
}

// takesCopy reports whether ARM has copy where a loop stands: for variables, outputs and properties.
func (v *validator) takesCopy(loop *ast.For) bool {
	switch parent := v.file.Parent(loop).(type) {
	case *ast.Var, *ast.Output, *ast.Assignment:
		return true
	case *ast.Property:
		_, named := ast.KeyName(parent.Key)
		return named && v.at.arm != nil && !v.at.inExpression && !v.isInEnvelope(parent)
	}
	return false
}

// isInEnvelope reports whether a property stands in the entry of an Azure resource itself, where ARM takes copy for
// the resource's own loop.
func (v *validator) isInEnvelope(property *ast.Property) bool {
	return v.file.Parent(property) == ast.Node(v.at.arm.Body) && v.at.arm.Owner.IsAzure() && v.at.part != "dependsOn"
}

// checkReadInMap refuses to read the item that a mapped loop picks. Its identity is worked out beforehand.
func (v *validator) checkReadInMap(index *ast.Index, loop *model.Symbol) {
	local := v.file.MappedLocal(index.Key)
	if local == nil || v.at.unevaluated || v.at.part == "dependsOn" {
		return
	}
	use, _ := v.file.UseAt(ast.Unwrap(index.X))
	if use.Kind != facts.IdentityUse && v.file.Additions[v.file.Parent(use.Instance)] != model.ScopeOfResource {
		v.file.Report(messages.ReadInMappedLoop, index.Key, loop.Name, local.Name)
	}
}

// checkItemOfLoops requires an index for each loop of a declaration in a loop of loops.
func (v *validator) checkItemOfLoops(name ast.Expr, symbol *model.Symbol) {
	if use, _ := v.file.UseAt(name); use.Index == nil && v.at.part != "dependsOn" {
		v.file.Report(messages.TooFewIndexes, name, symbol.Name, strconv.Itoa(symbol.Block.Depth()))
	}
}

// feedsInnerLoop reports whether another loop of a declaration runs over something made from a loop's variables.
func (v *validator) feedsInnerLoop(block *model.Block, loop *ast.For) bool {
	return slices.ContainsFunc(block.Inner, func(inner *ast.For) bool {
		return v.file.FreeLocal(inner.Source, func(local *model.Symbol) bool { return local.Decl == loop }) != nil
	})
}
