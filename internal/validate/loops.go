package validate

import (
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/builtins"
	"github.com/bicepx/bicepx/internal/messages"
	"github.com/bicepx/bicepx/internal/model"
	"github.com/bicepx/bicepx/internal/types"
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
	if end := loop.Item.Span().Start; end >= span.Start {
		if offset := strings.LastIndex(v.file.Tree.Source[span.Start:end], "for"); offset >= 0 {
			span.Start += int32(offset)
			span.End = span.Start + int32(len("for"))
		}
	}
	v.file.Diagnostics = append(v.file.Diagnostics, message.At(span))
}

// checkUse checks a name in an expression.
func (v *validator) checkUse(use ast.Expr) {
	symbol := usedSymbol(v.file, use)
	switch {
	case symbol == nil || v.at.unevaluated:
	case symbol.Kind == model.LambdaParam:
		v.checkLambdaParam(use, symbol.Name)
	case isExtension(symbol):
		if call, called := v.file.Parent(use).(*ast.Call); !called || call.Receiver != use {
			v.file.Report(messages.ExtensionAsValue, use)
		}
	case !v.takesCollections():
		if collection := v.wholeCollection(use, symbol); collection != nil {
			v.file.Report(messages.WholeCollection, use, collection.Name)
		}
	}
}

// takesCollections reports whether a resource or module loop can stand here without an index.
func (v *validator) takesCollections() bool {
	switch v.at.decl.(type) {
	case *ast.Var, *ast.Output:
		return v.at.loops == 0
	case *ast.Module:
		return v.at.part == "dependsOn" || v.at.part == "params" && v.at.loops == 0
	}
	return v.at.part == "dependsOn" || v.at.part == "properties" && v.at.loops == 0
}

// wholeCollection returns the resource or module loop that a name stands for as a whole, maybe through variables.
func (v *validator) wholeCollection(use ast.Expr, symbol *model.Symbol) *model.Symbol {
	if symbol.Block != nil && symbol.Block.Loop != nil {
		if isAccessOn(holder(v.file, use)) {
			return nil
		}
		return symbol
	}
	value := symbol.Value()
	if value == nil || !symbol.Inline {
		return nil
	}
	collection, seen := v.collections[symbol]
	if seen {
		return collection
	}
	if v.collections == nil {
		v.collections = map[*model.Symbol]*model.Symbol{}
	}
	v.collections[symbol] = nil
	ast.Inspect(value, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Call:
			return !flagsOf(v.file, n).Has(builtins.IgnoresArgumentValue)
		case *ast.Ident, *ast.Nested:
			if used := usedSymbol(v.file, n.(ast.Expr)); used != nil && collection == nil {
				collection = v.wholeCollection(n.(ast.Expr), used)
			}
		}
		return collection == nil
	})
	v.collections[symbol] = collection
	return collection
}

func (v *validator) checkLoopIndex(index *ast.Index) {
	symbol := v.file.SymbolOf(ast.Unwrap(index.X))
	if symbol == nil || symbol.Block == nil {
		return
	}
	if index.Safe && symbol.Block.Loop != nil {
		v.file.Report(messages.SafeIndexOnLoop, index)
	}
	if param := v.lambdaParamIn(index.Key); param != nil {
		v.file.Report(messages.LambdaInLoopIndex, index.Key, param.Name)
	}
}

// checkItemsDiffer warns about a loop whose items all have one identity.
func (v *validator) checkItemsDiffer(arm *model.Arm) {
	loop := arm.Owner.Block.Loop
	if loop == nil || loop.Item.Name == "" || arm.Mode == ast.Existing || bodyOf(arm.Owner) == nil {
		return
	}
	var identifying []string
	isComplete := false
	for _, member := range arm.Body.Members {
		property, ok := member.(*ast.Property)
		if !ok {
			continue
		}
		name, _ := ast.KeyName(property.Key)
		flags := v.expectedFlags(arm.Body, name)
		if _, missing := property.Value.(*ast.Bad); missing || !tellsItemsApart(arm, name, flags) {
			continue
		}
		if v.findSymbol(property.Value, func(symbol *model.Symbol) bool { return symbol.Decl == loop }) != nil {
			return
		}
		identifying = append(identifying, name)
		isComplete = isComplete || name == "name" || name == "id" || arm.Owner.Kind == model.Resource && flags.Has(types.Required)
	}
	if isComplete {
		variables := loop.Item.Name
		if loop.Index != nil {
			variables += " or " + loop.Index.Name
		}
		v.reportAtName(messages.SameInEachItem, arm.Owner, strings.Join(identifying, " and "), variables)
	}
}

func tellsItemsApart(arm *model.Arm, name string, flags types.PropertyFlags) bool {
	return flags.Has(types.LoopVariant) || name == "id" && arm.Mode == ast.Update
}

// findSymbol returns the first symbol named in x that matches, or nil.
func (v *validator) findSymbol(x ast.Node, matches func(*model.Symbol) bool) *model.Symbol {
	use := model.Find(x, func(n ast.Node) bool { return v.file.SymbolOf(n) != nil && matches(v.file.SymbolOf(n)) })
	if use == nil {
		return nil
	}
	return v.file.SymbolOf(use)
}
