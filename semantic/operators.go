package semantic

import (
	"cmp"
	"math"
	"math/big"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/types"
)

func (c *checker) unary(x *ast.Unary) types.Type {
	t := c.expr(x.X)
	want := types.AnyBool
	if x.Op == ast.Negate {
		want = types.AnyInt
	}
	if t == types.Error {
		return t
	}
	if !types.Assignable(t, want) && (!c.inBranch(x) || !c.fitsIfNotNull(x, t, want)) {
		return c.fail(messages.UnaryMismatch, x, x.Op.String(), types.Name(t))
	}
	if literal, ok := x.X.(*ast.Int); ok && literal.Value == -math.MinInt64 {
		return &types.IntLiteral{Value: math.MinInt64}
	}
	if x.Op == ast.Negate {
		return negated(types.NonNull(t))
	}
	switch t := types.NonNull(t).(type) {
	case *types.BoolLiteral:
		return types.OfBool(!t.Value)
	case *types.Bool:
		return t
	}
	return types.AnyBool
}

// inBranch reports whether a node is in a branch of a ternary, whose condition may have ruled out null.
func (c *checker) inBranch(n ast.Node) bool {
	for parent := c.Parent(n); parent != nil; n, parent = parent, c.Parent(parent) {
		if ternary, ok := parent.(*ast.Ternary); ok && n != ast.Node(ternary.Cond) {
			return true
		}
	}
	return false
}

func (c *checker) binary(x *ast.Binary) types.Type {
	left, right := c.expr(x.X), c.expr(x.Y)
	if left == types.Error || right == types.Error {
		return types.Error
	}
	if takes(x.Op, left, right) {
		return c.operate(x, left, right)
	}
	if solid, other := types.NonNull(left), types.NonNull(right); takes(x.Op, solid, other) && c.inBranch(x) {
		c.fitsIfNotNull(x.X, left, solid)
		c.fitsIfNotNull(x.Y, right, other)
		return c.operate(x, solid, other)
	}
	d := messages.BinaryMismatch.At(x.Span(), x.Op.String(), types.Name(left), types.Name(right))
	if x.Op == ast.Add && both(left, right, types.AnyString) {
		d.Hint = "Join strings by interpolation: '${a}${b}'."
	}
	c.add(d)
	return types.Error
}

func both(left, right, want types.Type) bool {
	return types.Assignable(left, want) && types.Assignable(right, want)
}

func takes(op ast.Operator, left, right types.Type) bool {
	switch op {
	case ast.Equal, ast.NotEqual, ast.Coalesce:
		return true
	case ast.And, ast.Or:
		return both(left, right, types.AnyBool)
	case ast.EqualIgnoreCase, ast.NotEqualIgnoreCase:
		return both(left, right, types.AnyString)
	case ast.Less, ast.LessOrEqual, ast.Greater, ast.GreaterOrEqual:
		return both(left, right, types.AnyInt) || both(left, right, types.AnyString)
	}
	return both(left, right, types.AnyInt)
}

func (c *checker) operate(x *ast.Binary, left, right types.Type) types.Type {
	switch x.Op {
	case ast.Coalesce:
		if left == types.Null {
			return right
		}
		if types.IsNullable(left) {
			return types.Bounded(types.UnionOf(types.NonNull(left), right))
		}
		return left
	case ast.And:
		return logical(left, right, false)
	case ast.Or:
		return logical(left, right, true)
	case ast.Equal, ast.NotEqual, ast.EqualIgnoreCase, ast.NotEqualIgnoreCase:
		return equality(x.Op, left, right)
	case ast.Less:
		return below(left, right, false)
	case ast.LessOrEqual:
		return below(left, right, true)
	case ast.Greater:
		return below(right, left, false)
	case ast.GreaterOrEqual:
		return below(right, left, true)
	}
	return c.arithmetic(x, left, right)
}

// logical is && or ||: one operand with the decisive value decides.
func logical(left, right types.Type, decisive bool) types.Type {
	a, knowsLeft := left.(*types.BoolLiteral)
	b, knowsRight := right.(*types.BoolLiteral)
	switch {
	case knowsLeft && a.Value == decisive, knowsRight && b.Value == decisive:
		return types.OfBool(decisive)
	case knowsLeft && knowsRight:
		return types.OfBool(!decisive)
	}
	return types.AnyBool
}

func equality(op ast.Operator, left, right types.Type) types.Type {
	// Objects and arrays are left open: their types do not say that they have nothing else.
	scalar := func(t types.Type) (ojson.Value, bool) {
		if types.IsObject(t) || types.IsArray(t) {
			return nil, false
		}
		return types.ValueOf(t)
	}
	a, knowsLeft := scalar(left)
	if !knowsLeft {
		return types.AnyBool
	}
	b, knowsRight := scalar(right)
	if !knowsRight {
		return types.AnyBool
	}
	if op == ast.Equal || op == ast.NotEqual {
		return types.OfBool((a == b) == (op == ast.Equal))
	}
	return types.OfBool(strings.EqualFold(string(a.(ojson.String)), string(b.(ojson.String))) == (op == ast.EqualIgnoreCase))
}

// below compares two integers by their ranges.
func below(left, right types.Type, orEqual bool) types.Type {
	leftLow, leftHigh := types.Range(left)
	rightLow, rightHigh := types.Range(right)
	holds := func(a, b int64) bool { return a < b || orEqual && a == b }
	switch {
	case leftHigh.Set && rightLow.Set && holds(leftHigh.Value, rightLow.Value):
		return types.True
	case leftLow.Set && rightHigh.Set && !holds(leftLow.Value, rightHigh.Value):
		return types.False
	}
	return types.AnyBool
}

func (c *checker) arithmetic(x *ast.Binary, left, right types.Type) types.Type {
	a, knowsLeft := left.(*types.IntLiteral)
	b, knowsRight := right.(*types.IntLiteral)
	if knowsRight && b.Value == 0 && (x.Op == ast.Modulo || x.Op == ast.Divide && knowsLeft) {
		if knowsLeft {
			c.report(messages.FailedOperation, x, "it divides by zero")
		}
		if x.Op == ast.Modulo {
			return c.fail(messages.DivisionByZero, x)
		}
		return types.AnyInt
	}
	if knowsLeft && knowsRight {
		if result := exactly(x.Op, a.Value, b.Value); result.Set {
			return &types.IntLiteral{Value: result.Value}
		}
		c.report(messages.FailedOperation, x, "the result does not fit in 64 bits")
		return types.AnyInt
	}
	switch x.Op {
	case ast.Add:
		return sum(left, right)
	case ast.Subtract:
		return sum(left, negated(right))
	case ast.Modulo:
		return remainder(left, right)
	}
	return types.AnyInt
}

// exactly returns the result of an operation, unless it overflows.
func exactly(op ast.Operator, a, b int64) types.Bound {
	result, operand := big.NewInt(a), big.NewInt(b)
	switch op {
	case ast.Add:
		result.Add(result, operand)
	case ast.Subtract:
		result.Sub(result, operand)
	case ast.Multiply:
		result.Mul(result, operand)
	case ast.Divide:
		result.Quo(result, operand)
	default:
		result.Rem(result, operand)
	}
	if !result.IsInt64() {
		return types.Bound{}
	}
	return types.Limit(result.Int64())
}

func intBetween(low, high types.Bound) types.Type {
	if low.Set && low == high {
		return &types.IntLiteral{Value: low.Value}
	}
	return &types.Int{Min: low, Max: high}
}

func combine(op ast.Operator, a, b types.Bound) types.Bound {
	if !a.Set || !b.Set {
		return types.Bound{}
	}
	return exactly(op, a.Value, b.Value)
}

func negated(t types.Type) types.Type {
	low, high := types.Range(t)
	return intBetween(combine(ast.Subtract, types.Limit(0), high), combine(ast.Subtract, types.Limit(0), low))
}

func sum(left, right types.Type) types.Type {
	leftLow, leftHigh := types.Range(left)
	rightLow, rightHigh := types.Range(right)
	return intBetween(combine(ast.Add, leftLow, rightLow), combine(ast.Add, leftHigh, rightHigh))
}

func remainder(dividend, divisor types.Type) types.Type {
	lowest, highest := types.Range(divisor)
	if !lowest.Set || !highest.Set || lowest.Value == math.MinInt64 {
		return types.AnyInt
	}
	reach := cmp.Or(max(-lowest.Value, highest.Value), 1) - 1
	result := &types.Int{Min: types.Limit(-reach), Max: types.Limit(reach)}
	if low, high := types.Range(dividend); low.Set && low.Value >= 0 {
		result.Min.Value = 0
	} else if high.Set && high.Value <= 0 {
		result.Max.Value = 0
	}
	return result
}
