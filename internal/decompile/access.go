package decompile

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// step is one link of a chain such as a.b[0].?c.
type step struct {
	key           *expr
	safe, fromEnd bool
	// detached says that it is also taken where a safe step before it gave null, which Bicep says with parentheses.
	detached bool
}

func (s step) is(name string) bool { return !s.fromEnd && isWord(s.key, name) }

func isSafeAccess(e *expr) bool {
	return (e.IsCall("tryGet") || e.IsCall("tryIndexFromEnd")) && len(e.Items) >= 2
}

// chainOf takes an access apart, down to a value that is none or that ends it.
func chainOf(e *expr, ends func(*expr) bool) (root *expr, steps []step) {
	switch {
	case ends != nil && ends(e):
	case e.Kind == armexpr.Access, e.IsCall("indexFromEnd") && len(e.Items) == 2:
		root, steps = chainOf(e.Items[0], ends)
		return root, append(steps, step{key: e.Items[1], fromEnd: e.Kind == armexpr.Call, detached: isSafeAccess(e.Items[0])})
	case isSafeAccess(e):
		root, steps = chainOf(e.Items[0], ends)
		for i, key := range e.Items[1:] {
			next := step{key: key, safe: i == 0, fromEnd: i == 0 && e.IsCall("tryIndexFromEnd")}
			if value := field(key, "value"); value != nil && field(key, "fromEnd") != nil {
				next.key, next.fromEnd = value, field(key, "fromEnd") == armexpr.True
			}
			steps = append(steps, next)
		}
		return root, steps
	}
	return e, nil
}

func (s scope) access(e *expr) ast.Expr {
	root, steps := chainOf(e, func(e *expr) bool { return s.itemOf(e) != nil })
	if len(steps) > maxDepth {
		s.exceed("a value nests deeper than the limit of %d", maxDepth)
	}
	if item := s.itemOf(root); item != nil {
		return s.follow(item.use(), steps)
	}
	if x := s.read(root, steps); x != nil {
		return x
	}
	if root.Kind != armexpr.Call {
		return s.follow(s.expr(root), steps)
	}
	if len(steps) > 0 && len(root.Items) == 0 && isOneOf(root.Text, "resourceGroup", "subscription", "deployment", "tenant") {
		// ARM takes any case, and Bicep's types do not.
		known := []string{"id", "name", "location", "tags", "properties", "subscriptionId", "tenantId", "displayName"}
		if at := slices.IndexFunc(known, steps[0].is); at >= 0 {
			steps[0].key = str(known[at])
		}
	}
	return s.follow(s.call(root), steps)
}

func (s scope) follow(x ast.Expr, steps []step) ast.Expr {
	for _, next := range steps {
		if next.detached {
			x = &ast.Paren{X: x}
		}
		switch {
		case next.fromEnd || next.key.Kind != armexpr.String:
			x = &ast.Index{X: x, Key: s.expr(next.key), Safe: next.safe, FromEnd: next.fromEnd}
		case next.safe:
			x = builder.TrySelect(x, next.key.Text)
		default:
			x = builder.Select(x, next.key.Text)
		}
	}
	return x
}
