package lower

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// planSelector gives each variant a test: one that exists already, or a comparison with a new variable.
func (l *lowerer) planSelector(b *block, within []string, arms []choice, picks [][]choice) {
	first, onlyAnchors := b.variants[0], len(arms) == 1 && arms[0].test == ""
	switch {
	case len(b.variants) == 1 && !b.absent:
	case b.header == "" && onlyAnchors && first.above != nil && first.anchor.index == nil && (len(within) == 0 || len(within) == 1 && l.onlyFollows(b)):
		for i, v := range b.variants {
			v.test = picks[0][i].test
		}
	case b.header == "" && len(within) == 0 && len(b.variants) == len(arms) && l.hasFlagAlone(b, arms):
		first.test = arms[0].test
		if last := b.variants[len(arms)-1]; last != first {
			if last.test = strings.TrimPrefix(first.test, "!"); last.test == first.test {
				last.test = "!" + first.test
			}
		}
	default:
		b.selector = variable{l.fresh(b.stem + "_arm"), under(within, choose(arms, "0"), "0")}
	}
}

// onlyFollows reports whether a nested resource is selected whenever its arm is.
func (l *lowerer) onlyFollows(b *block) bool {
	above := b.variants[0].above.block
	return above.gate.name == "" || l.keepsIdentity(b.symbol)
}

// hasFlagAlone reports whether one parameter or variable chooses between the arms, so that it can be the test.
func (l *lowerer) hasFlagAlone(b *block, arms []choice) bool {
	if arms[0].test == "" || len(arms) > 2 || len(arms) == 2 && (arms[1].test != "" || b.absent) || arms[0].value != "1" {
		return false
	}
	flag := b.symbol.Block.Arms[0].Cond.(*ast.Paren).X
	if not, ok := flag.(*ast.Unary); ok {
		flag = not.X
	}
	name, ok := flag.(*ast.Ident)
	return ok && !l.nested[name.Name] && strings.TrimPrefix(arms[0].test, "!") == name.Name
}

func (l *lowerer) planGate(b *block, gates []string) {
	if gates = slices.DeleteFunc(gates, func(gate string) bool { return gate == "" }); len(gates) > 0 {
		last := len(gates) - 1
		b.gate = variable{l.fresh(b.stem + "_condition"), under(append([]string{b.present(b.index)}, gates[:last]...), gates[last], "false")}
	}
}

// selected returns the test for a variant, at an index if its block is a loop. It is empty if it always holds.
func (v *variant) selected(index string) string {
	if v.block.selector.name == "" {
		return v.test
	}
	return v.block.selector.name + subscript(index) + " == " + strconv.Itoa(v.number)
}

// live returns the condition of a variant's declaration.
func (v *variant) live(index string) string {
	if v.block.gate.name == "" {
		return v.selected(index)
	}
	return both(v.selected(index), v.block.gate.name+subscript(index))
}

// present returns the test for any variant.
func (b *block) present(index string) string {
	if !b.absent {
		return ""
	}
	if b.selector.name != "" {
		return b.selector.name + subscript(index) + " != 0"
	}
	tests := make([]string, len(b.variants))
	for i, v := range b.variants {
		tests[i] = v.test
	}
	return either(tests)
}

// keepsIdentity reports whether a declaration's own condition must leave it its id: it is plain Bicep, and something
// may ask for the id while the condition is false.
func (l *lowerer) keepsIdentity(symbol *model.Symbol) bool {
	return remember(l.keptIdentities, symbol, func() bool {
		return !symbol.Block.HasAdditions() && (len(symbol.Block.Arms[0].Children) > 0 || slices.ContainsFunc(l.usesOf[symbol], func(u *use) bool {
			return !u.safe && u.kind != orderUse && u.kind != aliasUse && !l.isUnderConditionOf(symbol, u.top)
		}))
	})
}

// isUnderConditionOf reports whether a node counts only while the condition of a top-level declaration holds.
func (l *lowerer) isUnderConditionOf(symbol *model.Symbol, n ast.Node) bool {
	cond := symbol.Block.Arms[0].Cond
	if cond == nil || symbol.Block.Container != nil || l.hasFreeLocal(cond, nil) {
		return false
	}
	key, holds := fact(l.tree, cond)
	says := func(test ast.Expr, outcome bool) bool {
		other, positive := fact(l.tree, test)
		return other == key && (positive == outcome) == holds && !l.hasFreeLocal(test, nil)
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

// under returns value if all tests hold. Each is evaluated only if those before it hold.
func under(tests []string, value, fallback string) string {
	for _, test := range slices.Backward(tests) {
		if test != "" {
			value = test + " ? " + operand(value) + " : " + fallback
		}
	}
	return value
}

// condition returns a condition as the test of a ternary.
func (l *lowerer) condition(cond ast.Expr) string {
	paren, ok := cond.(*ast.Paren)
	if !ok {
		return ""
	}
	if _, isTernary := paren.X.(*ast.Ternary); isTernary || strings.ContainsAny(l.tree.Text(cond.Span()), "\r\n") {
		return l.text(cond)
	}
	return l.text(paren.X)
}

// fact returns a key for a condition that is the same for its negation, and whether it is the positive one of the two.
func fact(tree *ast.File, cond ast.Expr) (key string, holds bool) {
	switch x := ast.Unwrap(cond).(type) {
	case *ast.Unary:
		if x.Op == ast.Not {
			key, holds = fact(tree, x.X)
			return key, !holds
		}
	case *ast.Binary:
		if x.Op == ast.Equal || x.Op == ast.NotEqual {
			return tree.Text(x.X.Span()) + "\x00" + tree.Text(x.Y.Span()), x.Op == ast.Equal
		}
	}
	return tree.Text(ast.Unwrap(cond).Span()), true
}
