package semantic

import (
	"cmp"
	"errors"
	"math"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/analysis/translate"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/eval"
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
	// ?? only picks an operand, whose type it keeps.
	if x.Op != ast.Coalesce && types.IsScalar(left) && types.IsScalar(right) {
		a, _ := types.ValueOf(left)
		b, _ := types.ValueOf(right)
		result, err := evaluate(x.Op, a, b)
		if err == nil {
			return types.OfValue(result)
		}
		// The cause alone, since the user did not write the ARM function that fails.
		c.report(messages.FailedOperation, x, cmp.Or(errors.Unwrap(err), err).Error())
	}
	switch x.Op {
	case ast.Coalesce:
		if left == types.Null {
			return right
		}
		if types.IsNullable(left) {
			return types.Bounded(types.UnionOf(types.NonNull(left), right))
		}
		return left
	case ast.And, ast.Or:
		return logical(left, right, x.Op == ast.Or)
	case ast.Equal, ast.NotEqual, ast.EqualIgnoreCase, ast.NotEqualIgnoreCase:
		return types.AnyBool
	case ast.Less, ast.LessOrEqual:
		return below(left, right, x.Op == ast.LessOrEqual)
	case ast.Greater, ast.GreaterOrEqual:
		return below(right, left, x.Op == ast.GreaterOrEqual)
	case ast.Add:
		return sum(left, right)
	case ast.Subtract:
		return sum(left, negated(right))
	case ast.Modulo:
		if divisor, known := right.(*types.IntLiteral); known && divisor.Value == 0 {
			return c.fail(messages.DivisionByZero, x)
		}
		return remainder(left, right)
	}
	return types.AnyInt
}

// evaluate runs an operator as the deployment would.
func evaluate(op ast.Operator, a, b ojson.Value) (ojson.Value, error) {
	return eval.Constant(translate.Binary(armexpr.Heap, op, armexpr.Heap.Constant(a), armexpr.Heap.Constant(b)))
}

// logical is && or ||: one operand with the decisive value decides.
func logical(left, right types.Type, decisive bool) types.Type {
	for _, operand := range [...]types.Type{left, right} {
		if known, ok := operand.(*types.BoolLiteral); ok && known.Value == decisive {
			return known
		}
	}
	return types.AnyBool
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

func intBetween(low, high types.Bound) types.Type {
	if low.Set && low == high {
		return &types.IntLiteral{Value: low.Value}
	}
	return &types.Int{Min: low, Max: high}
}

// combine returns the result of an operation on two bounds. There is none if it overflows.
func combine(op ast.Operator, a, b types.Bound) types.Bound {
	if a.Set && b.Set {
		if result, err := evaluate(op, ojson.Int(a.Value), ojson.Int(b.Value)); err == nil {
			return types.Limit(int64(result.(ojson.Int)))
		}
	}
	return types.Bound{}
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
