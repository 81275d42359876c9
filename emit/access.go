package emit

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/translate"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

func (f frame) selection(x *ast.Select) operand {
	if picked := f.file.SymbolOf(x); picked != nil && picked.Kind == model.Imported {
		return f.symbol(picked)
	}
	if outputs, ok := x.X.(*ast.Select); ok && outputs.Name.Name == "outputs" && types.IsAll[*types.Module](f.file.TypeOf(outputs.X)) {
		module := f.operand(outputs.X)
		v := f.moduleOutput(module, translate.StepOf(outputs), x.Name.Name, x.Safe || f.facts.AwaitsNull(x))
		if resource, isResource := types.NonNull(f.file.TypeOf(x)).(*types.Resource); isResource {
			return operand{plain: v, given: f.returnedResource(resource.Name, v, module.pick, x)}
		}
		return operand{plain: v}
	}
	return f.property(translate.StepOf(x), x.Name.Name)
}

// returnedResource describes the resource that module.outputs.name gives, whose id is v.
func (f frame) returnedResource(name types.ResourceName, v *value, module pick, x *ast.Select) *byID {
	given, outputs := &byID{name: name, isOutput: true, id: v, present: v}, x.X.(*ast.Select)
	switch {
	case module.symbol == nil || outputs.Safe && f.inside(module).condition(module.symbol) != nil:
		// Microsoft's compiler forgets here that the module may not be deployed.
		if x.Safe || outputs.Safe {
			given.when = translate.Binary(&f.Builder, ast.NotEqual, v, armexpr.NullValue)
		}
	default:
		all, output := f.outputs(module, false, false), f.Str(x.Name.Name)
		given.present = f.Member(f.Index(all, output), "value")
		if given.id = given.present; x.Safe {
			given.id, given.when = f.Call("tryGet", all, output, f.Str("value")), f.Call("contains", all, output)
		}
	}
	return given
}

func (f frame) indexing(x *ast.Index) operand {
	if picked := f.file.SymbolOf(x); picked != nil && picked.Kind == model.Imported {
		return f.symbol(picked)
	}
	link := translate.StepOf(x)
	if name, isLiteral := ast.Literal(ast.Unwrap(x.Key)); isLiteral {
		return f.property(link, name)
	}
	base := f.operand(x.X)
	if base.symbol != nil && base.symbol.Block.Loop != nil && base.index == nil && f.picksItem(x.X, base.symbol) {
		return operand{pick: pick{base.symbol, f.itemIndex(base.symbol, x)}}
	}
	return operand{plain: f.access(f.valueAt(x.X, base), link, f.Value(x.Key))}
}

// picksItem reports whether an index after x names one resource or module, rather than reading from them all.
func (f frame) picksItem(x ast.Expr, loop *model.Symbol) bool {
	if armOf(loop).Cond != nil { // together, they lack the items that are off
		return true
	}
	switch x.(type) {
	case *ast.Ident, *ast.Nested:
		return loop.Kind == model.Resource || f.file.SymbolOf(x) == loop || !f.symbolic
	}
	return !f.symbolic
}

// itemIndex returns the position that an index picks in a loop of resources, modules or values.
func (f frame) itemIndex(loop *model.Symbol, x *ast.Index) *value {
	if x == nil {
		return nil
	}
	if x.FromEnd {
		return f.Call("sub", f.Call("length", f.top().Value(loop.Loop().Source)), f.Value(x.Key))
	}
	return f.Value(x.Key)
}

// property reads a key that is known now.
func (f frame) property(link translate.Step, name string) operand {
	if name == "value" && f.facts.OpensRecord(f.file.Parent(link.From)) {
		return operand{plain: f.common.Access(f.record(link.From.(*ast.Index)), link, f.Str(name))}
	}
	base := f.operand(link.From)
	var v *value
	switch {
	case base.given != nil:
		v = f.opaque(f.givenProperty(base, name, link.Safe))
	case base.symbol == nil:
		if v = f.pickedName(base.plain, name, link.Safe); v != nil {
			return operand{plain: f.opaque(v)}
		}
		v = f.access(base.plain, link, f.Str(name))
	case base.symbol.Kind == model.Module:
		v = f.opaque(f.moduleProperty(base.pick, name, link.Safe))
	default:
		v = f.opaque(f.resourceProperty(base.pick, name, link.Safe))
	}
	switch {
	case name != "outputs" || base.symbol != nil && base.symbol.Target.HasSecureOutput():
	case types.IsAll[*types.Module](f.file.TypeOf(link.From)):
		v = f.outputValues(v, link)
	case base.symbol == nil && len(f.facts.DeclaredOutputs(link.From)) > 0:
		// Without its type, only the value can tell whether it is a module.
		isOther := f.Call("equals", f.Call("tryGet", base.plain, f.Str("provisioningState")), armexpr.NullValue)
		v = f.Call("if", isOther, v, f.outputValues(v, link))
	}
	return operand{plain: v}
}
