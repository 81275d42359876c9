package emit

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// step is one link of a chain such as a.b[0].?c.
type step struct {
	from          ast.Expr
	safe, fromEnd bool
}

func (f frame) selection(x *ast.Select) operand {
	if picked := f.file.SymbolOf(x); picked != nil && picked.Kind == model.Imported {
		return f.symbol(picked)
	}
	// Only the spelling module.outputs.name unwraps an output. Any other read gives ARM's record of its type and value,
	// as with Microsoft's compiler, and files rely on that.
	if outputs, ok := x.X.(*ast.Select); ok && outputs.Name.Name == "outputs" && isAll[*types.Module](f.file.TypeOf(outputs.X)) {
		v := f.moduleOutput(f.operand(outputs.X), step{from: outputs.X, safe: outputs.Safe}, x.Name.Name, x.Safe)
		if resource, isResource := types.NonNull(f.file.TypeOf(x)).(*types.Resource); isResource {
			return operand{plain: v, given: &byID{name: resource.Name, isOutput: true, optional: x.Safe}}
		}
		return operand{plain: v}
	}
	return f.property(step{from: x.X, safe: x.Safe}, x.Name.Name)
}

func (f frame) indexing(x *ast.Index) operand {
	if picked := f.file.SymbolOf(x); picked != nil && picked.Kind == model.Imported {
		return f.symbol(picked)
	}
	link := step{x.X, x.Safe, x.FromEnd}
	if name, isLiteral := ast.Literal(ast.Unwrap(x.Key)); isLiteral {
		return f.property(link, name)
	}
	base := f.operand(x.X)
	if base.symbol != nil && base.symbol.Block.Loop != nil && base.index == nil && f.picksItem(x.X, base.symbol) {
		return operand{pick: pick{base.symbol, f.itemIndex(base.symbol, x)}}
	}
	return operand{plain: f.access(f.force(base), link, f.value(x.Key))}
}

// picksItem reports whether an index after x names one resource or module, rather than reading from them all.
func (f frame) picksItem(x ast.Expr, loop *model.Symbol) bool {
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
		return f.call("sub", f.call("length", f.top().value(loopOf(loop).Source)), f.value(x.Key))
	}
	return f.value(x.Key)
}

// property reads a key that is known now.
func (f frame) property(link step, name string) operand {
	base := f.operand(link.from)
	var v *value
	switch {
	case base.given != nil:
		v = f.opaque(f.givenProperty(base, name, link.safe))
	case base.symbol == nil:
		v = f.access(base.plain, link, f.str(name))
	case base.symbol.Kind == model.Module:
		v = f.opaque(f.moduleProperty(base.pick, name, link.safe))
	default:
		v = f.opaque(f.resourceProperty(base.pick, name, link.safe))
	}
	return operand{plain: v}
}

// isAll reports whether every value of a type, null aside, is of one kind.
func isAll[T types.Type](t types.Type) bool {
	return !slices.ContainsFunc(types.Members(types.NonNull(t)), func(member types.Type) bool {
		_, is := member.(T)
		return !is
	})
}

// access reads a key or index of a value. After .? the rest of a chain joins the same call, which stops at a null.
func (f frame) access(base *value, link step, key *value) *value {
	switch {
	case link.safe && link.fromEnd:
		return f.call("tryIndexFromEnd", base, key)
	case link.safe:
		return f.call("tryGet", base, key)
	case isSafeAccess(base) && f.continuesChain(link.from):
		if link.fromEnd {
			key = f.add(f.pair("value", key), "fromEnd", trueValue)
		}
		return f.extend(base, key)
	case link.fromEnd:
		return f.call("indexFromEnd", base, key)
	}
	return f.index(base, key)
}

func isSafeAccess(v *value) bool { return v.isCall("tryGet") || v.isCall("tryIndexFromEnd") }

// continuesChain reports whether x is itself an access. Parentheses end a chain; ! and any() do not.
func (f frame) continuesChain(x ast.Expr) bool {
	switch x := x.(type) {
	case *ast.Select, *ast.Index:
		return true
	case *ast.NonNull:
		return f.continuesChain(x.X)
	case *ast.Call:
		return isBuiltIn(f.file.Calls[x], "sys", "any") && f.continuesChain(x.Args[0])
	}
	return false
}
