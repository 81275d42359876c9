package lint

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/condition"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// sideOf returns the side of the pair that a node names, or nil.
func (m *merger) sideOf(n ast.Node) *model.Arm {
	if name, ok := n.(*ast.Ident); ok {
		for _, side := range [...]*model.Arm{m.made, m.found} {
			if m.Named(name) == side.Owner {
				return side
			}
		}
	}
	return nil
}

func (m *merger) mentions(x ast.Node, side *model.Arm) bool {
	return model.Contains(x, func(n ast.Node) bool { return m.sideOf(n) == side })
}

// rewriteUses has all that names either side below a node name the one declaration. It reports whether that can be done.
func (m *merger) rewriteUses(root ast.Node) (possible bool) {
	possible = true
	ast.Inspect(root, func(n ast.Node) bool {
		if kept := m.collapse(n); kept != nil {
			m.edit(n.Span(), m.renamed(kept))
			return false
		}
		if side := m.sideOf(n); side != nil {
			possible = possible && m.rewriteUse(n.(*ast.Ident), side)
		}
		return possible
	})
	return possible
}

// collapse returns what is left of a choice between the sides that takes the same from each, or else nil.
func (m *merger) collapse(n ast.Node) ast.Expr {
	var ifNew, ifExisting ast.Expr
	switch n := n.(type) {
	case *ast.Ternary:
		switch m.meaning.Of(n.Cond) {
		case m.isNew:
			ifNew, ifExisting = n.Then, n.Else
		case m.isNew.Not():
			ifNew, ifExisting = n.Else, n.Then
		}
	case *ast.Binary:
		switch first := m.safelyRead(n.X); {
		case n.Op != ast.Coalesce || first == nil || first.Cond == nil:
		case first == m.made:
			ifNew, ifExisting = n.X, n.Y
		default:
			ifNew, ifExisting = n.Y, n.X
		}
	}
	if ifNew == nil || !m.mentions(ifNew, m.made) || m.mentions(ifNew, m.found) || m.mentions(ifExisting, m.made) || m.hasComment(n.Span()) {
		return nil
	}
	id := builder.Select(builder.Name(m.name), "id")
	if m.id != nil && m.meaning.Same(ifExisting, m.id) && builder.Equal(m.meant(ifNew), id) {
		return id
	}
	if builder.Equal(m.meant(ifNew), m.meant(ifExisting)) {
		return ifExisting
	}
	return nil
}

// safelyRead returns the side that a chain of accesses starts at with .?, or nil.
func (m *merger) safelyRead(x ast.Expr) *model.Arm {
	a, ok := asAccess(ast.Unwrap(x))
	if !ok {
		return nil
	}
	if side := m.sideOf(ast.Unwrap(a.base)); side != nil && a.safe {
		return side
	}
	return m.safelyRead(a.base)
}

// meant returns an expression in terms of the one declaration, for comparing. An output that is the id or name is that.
func (m *merger) meant(x ast.Expr) ast.Expr {
	return builder.Rewrite(x, func(n ast.Node) (ast.Node, bool) {
		if asserted, ok := n.(*ast.NonNull); ok {
			return m.meant(asserted.X), true
		}
		if m.sideOf(n) != nil {
			return builder.Name(m.name), true
		}
		a, ok := asAccess(n)
		if !ok {
			return nil, false
		}
		switch side := m.sideOf(ast.Unwrap(a.base)); {
		case side != nil && side.CallsModule():
			return builder.Select(builder.Name(m.name+" as a module"), a.name()), true
		case side != nil && a.name() != "":
			return builder.Select(builder.Name(m.name), a.name()), true
		}
		if outputs, ok := asAccess(ast.Unwrap(a.base)); ok && m.made.CallsModule() && m.sideOf(ast.Unwrap(outputs.base)) == m.made {
			if property := m.inModule.PropertyIn(a.name()); property != "" {
				return builder.Select(builder.Name(m.name), property), true
			}
		}
		return nil, false
	})
}

// renamed returns the text of what is left of a choice.
func (m *merger) renamed(x ast.Expr) string {
	if x.Span().End == 0 {
		return m.name + ".id"
	}
	ast.Inspect(x, func(n ast.Node) bool {
		if a, ok := asAccess(n); ok && a.safe && m.sideOf(ast.Unwrap(a.base)) != nil {
			if _, byName := n.(*ast.Select); byName {
				m.edit(ast.Span{Start: n.Span().Start, End: a.key.Span().Start}, m.name+".")
				return false
			}
		}
		if m.sideOf(n) != nil {
			m.edit(m.withAssertion(n.(ast.Expr)), m.name)
		}
		return true
	})
	return m.take(x.Span())
}

// withAssertion returns a name and any ! after it, which the one declaration does not need.
func (m *merger) withAssertion(name ast.Expr) ast.Span {
	if asserted, ok := m.Parent(name).(*ast.NonNull); ok && !m.hasComment(asserted.Span()) {
		return asserted.Span()
	}
	return name.Span()
}

// rewriteUse rewrites one that is no part of a choice. It reports whether its meaning stays.
func (m *merger) rewriteUse(name *ast.Ident, side *model.Arm) bool {
	u, _ := facts.Of(m.File).UseAt(name)
	live := m.isNew
	if side == m.found {
		live = live.Not()
	}
	_, hasChild := m.Parent(name).(*ast.Nested)
	isLive := m.meaning.Implies(m.knownAt(name), live) || !hasChild && m.isOneResource()
	text := m.name
	switch {
	case u.Unevaluated:
		return false
	case u.Kind == facts.OrderUse && !hasChild:
		if list, ok := m.Parent(name).(*ast.Array); ok && slices.ContainsFunc(list.Items[:slices.Index(list.Items, ast.Expr(name))], func(item ast.Expr) bool { return m.sideOf(item) != nil }) {
			m.edit(m.withSeparator(name), "")
			return true
		}
	case side.CallsModule():
		if u.Property != "outputs" {
			return false
		} else if !u.Safe {
			text += "!"
		}
	case u.Safe && side.Cond != nil && !m.meaning.Implies(m.knownAt(name), live):
		return m.keepNull(name, u.Accessor, side)
	case isLive:
	case side.Cond == nil || hasChild || u.Kind != facts.ReadUse && u.Kind != facts.ActionUse:
		return false // it names this side even while the other is live, whereas a read would fail then
	}
	m.edit(m.withAssertion(name), text)
	return true
}

// keepNull rewrites a safe access, which is null while the other side is live.
func (m *merger) keepNull(name *ast.Ident, top ast.Expr, side *model.Arm) bool {
	for model.BaseOf(m.Parent(top)) == top {
		top = m.Parent(top).(ast.Expr)
	}
	test := m.source(m.made.Cond.(*ast.Paren).X)
	if _, isChoice := m.made.Cond.(*ast.Paren).X.(*ast.Ternary); isChoice {
		test = "(" + test + ")"
	}
	before, after := "("+test+" ? ", " : null)"
	if side == m.found {
		before, after = before+"null : ", ")"
	}
	m.insert(top.Span().Start, before)
	m.edit(m.withAssertion(name), m.name)
	m.insert(top.Span().End, after)
	// The condition moves, so no loop or lambda may hide a name in it.
	for n := m.Parent(top); n != nil; n = m.Parent(n) {
		if slices.ContainsFunc(builder.Declared(n), func(local *ast.Ident) bool { return strings.Contains(test, local.Name) && m.SymbolOf(local) != nil }) {
			return false
		}
	}
	return !strings.ContainsAny(test, "\r\n")
}

// isOneResource reports whether both sides name the same one.
func (m *merger) isOneResource() bool {
	return !m.made.CallsModule() && !slices.ContainsFunc([]string{"name", "scope", "parent"}, func(key string) bool {
		a, b := m.made.Body.Value(key), m.found.Body.Value(key)
		return (a == nil) != (b == nil) || !m.meaning.Same(a, b)
	})
}

// knownAt returns what holds whenever the value of a node counts.
func (m *merger) knownAt(n ast.Node) condition.Formula {
	known := condition.True
	for ; n != nil; n = m.Parent(n) {
		switch parent := m.Parent(n).(type) {
		case *ast.Ternary:
			switch n {
			case parent.Then:
				known = m.meaning.And(known, m.meaning.Of(parent.Cond))
			case parent.Else:
				known = m.meaning.And(known, m.meaning.Of(parent.Cond).Not())
			}
		case *ast.Binary:
			if n == parent.Y && parent.Op == ast.And {
				known = m.meaning.And(known, m.meaning.Of(parent.X))
			} else if n == parent.Y && parent.Op == ast.Or {
				known = m.meaning.And(known, m.meaning.Of(parent.X).Not())
			}
		case *ast.Arm:
			if n == parent.Body {
				known = m.meaning.And(known, m.meaning.Of(parent.Cond))
			}
		}
	}
	return known
}
