package facts

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// IsGuarded reports whether an index into a loop may be out of range where a condition around it does not hold. That
// is taken to be so if the condition has to do with the index or with what the loop runs over, unless the index plainly fits.
func (f *File) IsGuarded(item *ast.Index, loop *model.Symbol) bool {
	guards := f.guardsOf(item, map[*model.Symbol]bool{})
	if len(guards) == 0 || f.plainlyFits(item, loop.Loop().Source) {
		return false
	}
	deciding := map[*model.Symbol]bool{}
	f.addInputs(deciding, item.Key)
	f.addInputs(deciding, loop.Loop().Source)
	tested := map[*model.Symbol]bool{}
	for _, guard := range guards {
		f.addInputs(tested, guard)
	}
	for symbol := range tested {
		if deciding[symbol] {
			return true
		}
	}
	return tested[loop]
}

// guardsOf returns the conditions that decide whether a node is evaluated, also at the uses of an inline variable.
func (f *File) guardsOf(node ast.Node, seen map[*model.Symbol]bool) (guards []ast.Expr) {
	for child, parent := node, f.Parent(node); parent != nil; child, parent = parent, f.Parent(parent) {
		switch parent := parent.(type) {
		case *ast.Ternary:
			if child != parent.Cond {
				guards = append(guards, parent.Cond)
			}
		case *ast.Binary:
			if child == parent.Y && (parent.Op == ast.And || parent.Op == ast.Or) {
				guards = append(guards, parent.X)
			}
		case *ast.Var:
			if variable := f.SymbolOf(parent); !seen[variable] && f.IsInline(variable) {
				seen[variable] = true
				for _, use := range variable.Uses {
					guards = append(guards, f.guardsOf(use, seen)...)
				}
			}
		}
	}
	return guards
}

// addInputs adds the names in an expression, and those behind its variables.
func (f *File) addInputs(inputs map[*model.Symbol]bool, x ast.Expr) {
	ast.Inspect(x, func(n ast.Node) bool {
		if name, isName := n.(*ast.Ident); isName {
			if symbol := f.Named(name); symbol != nil && symbol.Kind != model.Namespace && !inputs[symbol] {
				if inputs[symbol] = true; symbol.Value() != nil {
					f.addInputs(inputs, symbol.Value())
				}
			}
		}
		return true
	})
}

// plainlyFits reports whether an index is a number within a literal, or counts the items of the same array.
func (f *File) plainlyFits(item *ast.Index, source ast.Expr) bool {
	if number, isKnown := f.TypeOf(item.Key).(*types.IntLiteral); isKnown && !item.FromEnd {
		items, isLiteral := f.Resolve(source).(*ast.Array)
		return isLiteral && 0 <= number.Value && number.Value < int64(len(items.Items)) &&
			!slices.ContainsFunc(items.Items, func(x ast.Expr) bool { _, spreads := x.(*ast.Spread); return spreads })
	}
	local := f.SymbolOf(f.behindItem(item.Key))
	if local == nil || item.FromEnd || local.Kind != model.LoopIndex && local.Kind != model.LoopItem {
		return false
	}
	own := local.Decl.(*ast.For).Source
	return (local.Kind == model.LoopIndex || f.rangeFromZero(own) != nil) && builder.Equal(f.counted(own), f.counted(source))
}

// behindItem follows item.name to its value, where the loop of the item runs over another that makes objects.
func (f *File) behindItem(x ast.Expr) ast.Expr {
	x = ast.Unwrap(x)
	if access, isSelect := x.(*ast.Select); isSelect {
		if item := f.SymbolOf(access.X); item != nil && item.Kind == model.LoopItem {
			if maker, isLoop := f.Resolve(item.Decl.(*ast.For).Source).(*ast.For); isLoop {
				if object, isObject := maker.Body.(*ast.Object); isObject && object.Value(access.Name.Name) != nil {
					return ast.Unwrap(object.Value(access.Name.Name))
				}
			}
		}
	}
	return x
}

// counted returns what a loop's source is as long as, or the number that gives its length.
func (f *File) counted(source ast.Expr) ast.Expr {
	source = f.Resolve(source)
	if loop, isLoop := source.(*ast.For); isLoop && !f.IsMapped(loop) {
		return f.counted(loop.Source)
	}
	count := f.rangeFromZero(source)
	if count == nil {
		return source
	}
	if call, isCall := f.Resolve(count).(*ast.Call); isCall && call.Name.Name == "length" && len(call.Args) == 1 {
		return f.counted(call.Args[0])
	}
	return f.Resolve(count)
}

// rangeFromZero returns the n of range(0, n), or nil.
func (f *File) rangeFromZero(x ast.Expr) ast.Expr {
	if call, isCall := f.Resolve(x).(*ast.Call); isCall && call.Name.Name == "range" && len(call.Args) == 2 {
		if start, isKnown := f.TypeOf(call.Args[0]).(*types.IntLiteral); isKnown && start.Value == 0 {
			return call.Args[1]
		}
	}
	return nil
}
