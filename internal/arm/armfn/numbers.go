package armfn

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

const maxRange = 10000

func add(a args) (ojson.Value, error) { return arithmetic(a, (*big.Int).Add) }
func sub(a args) (ojson.Value, error) { return arithmetic(a, (*big.Int).Sub) }
func mul(a args) (ojson.Value, error) { return arithmetic(a, (*big.Int).Mul) }
func div(a args) (ojson.Value, error) { return division(a, (*big.Int).Quo) }
func mod(a args) (ojson.Value, error) { return division(a, (*big.Int).Rem) }

func division(a args, op func(z, x, y *big.Int) *big.Int) (ojson.Value, error) {
	if a.int(1) == 0 {
		return nil, errors.New("cannot divide by zero")
	}
	return arithmetic(a, op)
}

func arithmetic(a args, op func(z, x, y *big.Int) *big.Int) (ojson.Value, error) {
	x := big.NewInt(a.int(0))
	if op(x, x, big.NewInt(a.int(1))); !x.IsInt64() {
		return nil, errors.New("the result does not fit 64 bits")
	}
	return ojson.Int(x.Int64()), nil
}

func asFloat(v ojson.Value) float64 {
	if n, ok := v.(ojson.Int); ok {
		return float64(n)
	}
	return v.(ojson.Number).Float()
}

func compareNumbers(x, y ojson.Value) int {
	if kindOf(x)|kindOf(y) == integer {
		return cmp.Compare(x.(ojson.Int), y.(ojson.Int))
	}
	return cmp.Compare(asFloat(x), asFloat(y))
}

func smallest(a args) (ojson.Value, error) { return extreme(a, slices.MinFunc) }
func largest(a args) (ojson.Value, error)  { return extreme(a, slices.MaxFunc) }

func extreme(a args, pick func(args, func(x, y ojson.Value) int) ojson.Value) (ojson.Value, error) {
	if list, ok := a[0].(ojson.Array); ok && len(a) == 1 {
		a = args(list)
	}
	if len(a) == 0 {
		return nil, errors.New("the array is empty")
	}
	if err := expectItems(a, number); err != nil {
		return nil, err
	}
	best := pick(a, compareNumbers)
	if slices.ContainsFunc(a, func(v ojson.Value) bool { return kindOf(v) == fraction }) {
		return ojson.Number(floatJSON(asFloat(best))), nil
	}
	return best, nil
}

func rangeOf(a args) (ojson.Value, error) {
	start, err := a.int32(0)
	if err != nil {
		return nil, err
	}
	count := a.int(1)
	if count < 0 || count > maxRange {
		return nil, fmt.Errorf("the count must be from 0 to %d, not %d", maxRange, count)
	}
	if int64(start)+count-1 > math.MaxInt32 {
		return nil, errors.New("the last number does not fit 32 bits")
	}
	out := make(ojson.Array, count)
	for i := range out {
		out[i] = ojson.Int(start + i)
	}
	return out, nil
}
