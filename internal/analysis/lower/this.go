package lower

import (
	"slices"
	"strconv"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/annotations"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// An update reads its resource in a nested deployment, so a body that uses "this" is worked out there, by a function.
// What does not depend on the read stays in the caller, and is given to that function.

func (l *lowerer) usesThis(n ast.Node) bool {
	return contains(n, func(n ast.Node) bool {
		named := l.file.SymbolOf(n)
		return named != nil && named.Kind == model.This
	})
}

// mover moves the body of one update into its module.
type mover struct {
	*lowerer
	owner          *model.Symbol
	current, given *ast.Ident
	inCaller       func(ast.Expr) ast.Expr
	values         []ast.Member
	names          map[string]string // of values, by their keys
}

// changesFunction returns the function that gives a variant's patch and removals, and the object that it must be given.
func (l *lowerer) changesFunction(v *variant, inCaller func(ast.Expr) ast.Expr) (ast.Decl, ast.Expr) {
	m := &mover{lowerer: l, owner: v.block.symbol, current: l.local("current"), given: l.local("given"), inCaller: inCaller}
	patch := builder.Block(mapped(l.patchMembers(v.arm.Body), func(member ast.Member) ast.Member { return m.part(member).(ast.Member) })...)
	changes := builder.Block(builder.Property(annotations.PatchParameter, patch), builder.Property(annotations.RemoveParameter, orEmpty(l.removals(v.arm.Body, m.move))))
	return builder.Decl("func _0(_1 object, _2 object) object => _3", builder.Name(annotations.ChangesFunction), m.current, m.given, changes), builder.Block(m.values...)
}

// isBound reports whether a value needs the read, or the variable of a lambda that does.
func (m *mover) isBound(n ast.Node) bool {
	return m.usesThis(n) || m.file.FreeLocal(n, func(local *model.Symbol) bool { return local.Decl != ast.Node(m.owner.Block.Loop) }) != nil
}

func (m *mover) move(x ast.Expr) ast.Expr {
	switch x.(type) {
	case *ast.Lambda, *ast.Spread:
		return m.part(x).(ast.Expr)
	}
	if everyLeaf(x, func(ast.Expr) bool { return false }) {
		return x
	}
	if !m.isBound(x) {
		return m.give(x)
	}
	call, isCall := x.(*ast.Call)
	_, isLoop := x.(*ast.For)
	if isCall && m.file.Calls[call].Function != nil {
		switch m.file.Calls[call].Function.Namespace {
		case "this":
			if call.Name.Name == "exists" {
				return &ast.Bool{Value: true}
			}
			return m.current
		case "sys":
			return builder.Sys(call.Name.Name, mapped(call.Args, m.move)...)
		}
	}
	if isCall || isLoop || m.uses[x] != nil {
		m.refuse(messages.CannotFollowThis, x, m.owner.Name)
		return &ast.Null{}
	}
	if _, isLocal := x.(*ast.Ident); isLocal {
		return m.copy(x)
	}
	return m.part(x).(ast.Expr)
}

// part moves the values within a node.
func (m *mover) part(n ast.Node) ast.Node {
	return builder.MapChildren(n, func(child ast.Node) ast.Node {
		x, isValue := child.(ast.Expr)
		switch n := n.(type) {
		case *ast.Select:
			if x != n.X {
				return child
			}
		case *ast.Lambda:
			if x != n.Body {
				return m.copy(x)
			}
		case *ast.Property:
			if _, fixed := ast.KeyName(n.Key); x == n.Key && fixed {
				return child
			} else if x == n.Key {
				return builder.Interpolate(m.move(x))
			}
		}
		if !isValue {
			return m.part(child)
		}
		return m.move(x)
	})
}

// give has the caller work a value out, though only where the conditions around it that it can tell let it be needed.
func (m *mover) give(x ast.Expr) ast.Expr {
	var tests []ast.Expr
	for n := ast.Node(x); n != m.owner.Decl && !hasLoop(x); n = m.file.Parent(n) {
		if choice, ok := m.file.Parent(n).(*ast.Ternary); ok && n != choice.Cond {
			if m.isBound(choice.Cond) {
				continue
			}
			test := m.inCaller(choice.Cond)
			if n == choice.Else {
				test = builder.Not(test)
			}
			tests = slices.Insert(tests, 0, test)
		}
	}
	value := under(tests, m.inCaller(x), &ast.Null{})
	return builder.Select(m.given, remember(&m.names, builder.Key(value), func() string {
		name := "value" + strconv.Itoa(len(m.values)+1)
		m.values = append(m.values, builder.Property(name, value))
		return name
	}))
}
