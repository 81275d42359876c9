package semantic

import (
	"cmp"
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// order marks the symbols that depend on themselves, and returns all declared ones, each after those that it needs.
func (c *checker) order() []*model.Symbol {
	roots := slices.Concat(c.Symbols, c.Resources)
	ordered := c.findCycles(roots, func(symbol *model.Symbol) []*model.Symbol { return c.state(symbol).needs })
	c.findEndlessTypes()
	return ordered
}

// findCycles is Tarjan's algorithm for strongly connected components.
func (c *checker) findCycles(roots []*model.Symbol, edges func(*model.Symbol) []*model.Symbol) []*model.Symbol {
	var ordered, stack []*model.Symbol
	visited := 0
	var visit func(*symbolState)
	visit = func(from *symbolState) {
		visited++
		from.index, from.low, from.onStack = visited, visited, true
		depth, loops := len(stack), false
		stack = append(stack, &from.Symbol)
		for _, next := range edges(&from.Symbol) {
			to := c.state(next)
			if to.index == 0 {
				visit(to)
			}
			if to.onStack {
				from.low, loops = min(from.low, to.low), true
			}
		}
		if from.low != from.index {
			return
		}
		component := stack[depth:]
		var cycle []*model.Symbol
		if loops {
			cycle = slices.SortedFunc(slices.Values(component), func(a, b *model.Symbol) int { return cmp.Compare(a.At.Start, b.At.Start) })
		}
		for _, member := range component {
			state := c.state(member)
			state.onStack, state.Cyclic, state.cycle = false, loops, cycle
		}
		ordered, stack = append(ordered, component...), stack[:depth]
	}
	for _, root := range roots {
		if c.state(root).index == 0 {
			visit(c.state(root))
		}
	}
	for _, symbol := range ordered {
		c.state(symbol).index = 0
	}
	return ordered
}

// findEndlessTypes marks the types that recur with no way to stop, so that no value can have them.
func (c *checker) findEndlessTypes() {
	aliases := slices.DeleteFunc(slices.Clone(c.Symbols), func(s *model.Symbol) bool { return s.Kind != model.TypeAlias || s.Cyclic })
	nullable := map[*model.Symbol]bool{}
	c.findCycles(aliases, func(alias *model.Symbol) []*model.Symbol {
		var required []*model.Symbol
		ast.Inspect(alias.Decl.(*ast.TypeDecl).Type, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.Field:
				_, inTuple := c.Parent(n).(*ast.TupleType)
				return (n.Key != nil || inTuple) && !c.mayBeNull(n.Type, nullable)
			case *ast.ArrayType:
				return !c.mayBeNull(n.Item, nullable)
			case *ast.TypeName:
				if named := c.SymbolOf(n); named != nil && named.Kind == model.TypeAlias && !named.Cyclic {
					required = append(required, named)
				}
			case *ast.Decorator:
				return false
			}
			return true
		})
		return required
	})
}

// mayBeNull decides from the text alone, since types cannot be worked out before their cycles are known. It says yes
// for a part of another type, which is then left to the guard in typeOfSymbol.
func (c *checker) mayBeNull(t ast.Type, known map[*model.Symbol]bool) bool {
	switch t := t.(type) {
	case *ast.NullableType, *ast.TypeSelect, *ast.TypeIndex, *ast.TypeItems, *ast.TypeValues:
		return true
	case *ast.ParenType:
		return c.mayBeNull(t.X, known)
	case *ast.LiteralType:
		_, null := t.Value.(*ast.Null)
		return null
	case *ast.UnionType:
		return slices.ContainsFunc(t.Members, func(member ast.Type) bool { return c.mayBeNull(member, known) })
	case *ast.TypeName:
		alias := c.SymbolOf(t)
		if alias == nil || alias.Kind != model.TypeAlias || alias.Cyclic {
			return false
		}
		return remember(&known, alias, func() bool { return c.mayBeNull(alias.Decl.(*ast.TypeDecl).Type, known) })
	}
	return false
}

// isWithin reports whether the declaration being checked, or one around it, matches.
func (c *checker) isWithin(matches func(*model.Symbol) bool) bool {
	for around := c.current; around != nil; around = around.Container() {
		if matches(around) {
			return true
		}
	}
	return false
}

// useOfCyclic reports a value that names a symbol in a cycle.
func (c *checker) useOfCyclic(use ast.Node, symbol *model.Symbol) types.Type {
	switch cycle := c.state(symbol).cycle; {
	case !c.isWithin(func(around *model.Symbol) bool { return around.Cyclic && c.state(around).cycle[0] == cycle[0] }):
		return c.fail(messages.BrokenReference, use, symbol.Name)
	case len(cycle) == 1:
		return c.fail(messages.SelfReference, use, symbol.Name)
	default:
		return c.fail(messages.ReferenceCycle, use, symbolNames(cycle))
	}
}

func (c *checker) reportTypeCycle(alias *model.Symbol) types.Type {
	if cycle := c.state(alias).cycle; len(cycle) > 1 {
		c.add(messages.TypeCycle.At(alias.At, symbolNames(cycle)))
	} else {
		c.add(messages.TypeContainsItself.At(alias.At, alias.Name))
	}
	return types.Error
}
