package translate

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
)

var operatorFunctions = [...]string{
	ast.Multiply: "mul", ast.Divide: "div", ast.Modulo: "mod", ast.Add: "add", ast.Subtract: "sub",
	ast.Less: "less", ast.LessOrEqual: "lessOrEquals", ast.Greater: "greater", ast.GreaterOrEqual: "greaterOrEquals",
	ast.Equal: "equals", ast.And: "and", ast.Or: "or", ast.Coalesce: "coalesce",
}

// Binary spells an operator with ARM's functions.
func Binary(b *armexpr.Builder, op ast.Operator, x, y *armexpr.Expr) *armexpr.Expr {
	switch op {
	case ast.NotEqual:
		return b.Call("not", b.Call("equals", x, y))
	case ast.EqualIgnoreCase:
		return b.Call("equals", b.Call("toLower", x), b.Call("toLower", y))
	case ast.NotEqualIgnoreCase:
		return b.Call("not", Binary(b, ast.EqualIgnoreCase, x, y))
	}
	return b.Call(operatorFunctions[op], x, y)
}

func (t *Translator) unary(x *ast.Unary) *armexpr.Expr {
	if x.Op == ast.Not {
		return t.Call("not", t.Scope.Value(x.X))
	}
	if number, isLiteral := x.X.(*ast.Int); isLiteral {
		return t.Int(int64(-number.Value))
	}
	return t.Call("sub", t.Int(0), t.Scope.Value(x.X))
}

// Step is one link of a chain such as a.b[0].?c.
type Step struct {
	From          ast.Expr
	Safe, FromEnd bool
}

// StepOf returns the last link of a Select or an Index.
func StepOf(x ast.Expr) Step {
	if index, isIndex := x.(*ast.Index); isIndex {
		return Step{index.X, index.Safe, index.FromEnd}
	}
	return Step{From: x.(*ast.Select).X, Safe: x.(*ast.Select).Safe}
}

// Access reads a key or index of a value. After .? the rest of a chain joins the same call, which stops at a null.
func (t *Translator) Access(base *armexpr.Expr, link Step, key *armexpr.Expr) *armexpr.Expr {
	switch {
	case link.Safe && link.FromEnd:
		return t.Call("tryIndexFromEnd", base, key)
	case link.Safe:
		return t.Call("tryGet", base, key)
	case IsSafeAccess(base) && t.continuesChain(link.From):
		if link.FromEnd {
			key = t.Push(t.Object(2), t.Str("value"), key, t.Str("fromEnd"), armexpr.True)
		}
		return t.Extend(base, key)
	case link.FromEnd:
		return t.Call("indexFromEnd", base, key)
	}
	return t.Index(base, key)
}

// IsSafeAccess reports whether e is a call that the rest of a chain can join.
func IsSafeAccess(e *armexpr.Expr) bool { return e.IsCall("tryGet") || e.IsCall("tryIndexFromEnd") }

// continuesChain reports whether x is itself an access. Parentheses end a chain; ! and any() do not.
func (t *Translator) continuesChain(x ast.Expr) bool {
	switch x := x.(type) {
	case *ast.Select, *ast.Index:
		return true
	case *ast.NonNull:
		return t.continuesChain(x.X)
	case *ast.Call:
		return t.continuesChain(t.InsideAny(x))
	}
	return false
}
