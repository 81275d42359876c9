package lower

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// planSelector gives each variant a test: one that exists already, or a comparison with a new variable.
func (l *lowerer) planSelector(b *block, within []ast.Expr, arms []choice, picks [][]choice) {
	first, onlyAnchors := b.variants[0], len(arms) == 1 && arms[0].test == nil
	switch none := builder.Int(0); {
	case len(b.variants) == 1 && !b.absent:
	case b.loop == nil && onlyAnchors && first.above != nil && first.anchor.Index == nil &&
		(len(within) == 0 || len(within) == 1 && (first.above.block.gate.name == "" || l.keepsIdentity(b.symbol))): // it is selected whenever its container is
		for i, v := range b.variants {
			v.test = picks[0][i].test
		}
	case b.loop == nil && len(within) == 0 && len(b.variants) == len(arms) && l.hasFlagAlone(b, arms):
		b.variants[len(arms)-1].test = builder.Not(arms[0].test)
		first.test = arms[0].test
	default:
		b.selector = variable{l.Fresh(b.stem + "_arm"), under(within, choose(arms, none), none)}
	}
}

// hasFlagAlone reports whether one parameter or variable chooses between the arms, so that it can be the test.
func (l *lowerer) hasFlagAlone(b *block, arms []choice) bool {
	if _, isFixed := arms[0].value.(*ast.Int); !isFixed || len(arms) > 2 || len(arms) == 2 && (arms[1].test != nil || b.absent) {
		return false
	}
	flag := ast.Unwrap(arms[0].test)
	if not, ok := flag.(*ast.Unary); ok {
		flag = ast.Unwrap(not.X)
	}
	name, ok := flag.(*ast.Ident)
	return ok && !l.nested[name.Name]
}

func (l *lowerer) planGate(b *block, gates []ast.Expr) {
	if gates = slices.DeleteFunc(gates, func(gate ast.Expr) bool { return gate == nil }); len(gates) > 0 {
		last := len(gates) - 1
		b.gate = variable{l.Fresh(b.stem + "_condition"), under(append([]ast.Expr{b.present(b.index)}, gates[:last]...), gates[last], &ast.Bool{})}
	}
}

// selected returns the test for a variant.
func (v *variant) selected(at item) ast.Expr {
	if v.block.selector.name == "" {
		return v.test
	}
	return builder.Join(ast.Equal, at.of(v.block.selector.name), builder.Int(v.number))
}

// live returns the condition of a variant's declaration.
func (v *variant) live(at item) ast.Expr {
	if v.block.gate.name == "" {
		return v.selected(at)
	}
	return all(v.selected(at), at.of(v.block.gate.name))
}

// isLive is live for an item that may be missing, whose gate is then null.
func (v *variant) isLive(at item) ast.Expr {
	if v.block.gate.name == "" {
		return v.selected(at)
	}
	return all(v.selected(at), builder.Expr("_0 == true", at.of(v.block.gate.name)))
}

func (v *variant) mayBeDead() bool {
	return v.test != nil || v.block.selector.name != "" || v.block.gate.name != ""
}

// present returns the test for any variant.
func (b *block) present(at item) ast.Expr {
	switch {
	case !b.absent:
		return nil
	case b.selector.name != "":
		return builder.Expr("_0 != 0", at.of(b.selector.name))
	}
	return either(mapped(b.variants, func(v *variant) ast.Expr { return v.test }))
}

// keepsIdentity reports whether a declaration's own condition must leave it its id: it is plain Bicep, and something
// may ask for the id while the condition is false.
func (l *lowerer) keepsIdentity(symbol *model.Symbol) bool {
	return remember(&l.keptIdentities, symbol, func() bool {
		return !symbol.Block.HasAdditions() && (len(symbol.Block.Arms[0].Children) > 0 || slices.ContainsFunc(l.usesOf[symbol], func(u *use) bool {
			return !u.Safe && u.Kind != facts.OrderUse && u.Kind != facts.AliasUse && !l.isUnderConditionOf(symbol, u.top)
		}))
	})
}

// isUnderConditionOf reports whether a node counts only while the condition of a top-level declaration holds.
func (l *lowerer) isUnderConditionOf(symbol *model.Symbol, n ast.Node) bool {
	cond := symbol.Block.Arms[0].Cond
	if cond == nil || symbol.Block.Container != nil {
		return false
	}
	says := func(test ast.Expr, outcome bool) bool {
		if outcome {
			return l.meaning.Same(test, cond)
		}
		return l.meaning.Of(test).Not() == l.meaning.Of(cond)
	}
	for ; n != nil; n = l.file.Parent(n) {
		switch parent := l.file.Parent(n).(type) {
		case *ast.Ternary:
			if n != parent.Cond && says(parent.Cond, n == parent.Then) {
				return true
			}
		case *ast.Arm:
			// What keeps its own id while it is false may need this one for that.
			owner := l.ownerOf(parent.Body)
			if n == parent.Body && parent.Cond != nil && says(parent.Cond, true) && (owner.Block.HasAdditions() || !l.keepsIdentity(owner)) {
				return true
			}
		}
	}
	return false
}

// conditionsDownTo returns the conditions of an arm and of its containers, outermost first.
func (l *lowerer) conditionsDownTo(arm *model.Arm) (tests []ast.Expr) {
	for ; arm != nil; arm = arm.Owner.Block.Container {
		if arm.Cond != nil {
			tests = slices.Insert(tests, 0, l.condition(arm.Cond))
		}
	}
	return tests
}

// condition returns a copy of an arm's condition as a test.
func (l *lowerer) condition(cond ast.Expr) ast.Expr {
	if cond == nil {
		return nil
	}
	return l.copy(cond.(*ast.Paren).X)
}
