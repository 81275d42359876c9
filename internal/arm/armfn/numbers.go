package armfn

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

const maxRange = 10000

func add(a args) (ojson.Value, error) {
	x, y := a.int(0), a.int(1)
	return fitting(x+y, (x+y > x) == (y > 0))
}

func sub(a args) (ojson.Value, error) {
	x, y := a.int(0), a.int(1)
	return fitting(x-y, (x-y < x) == (y > 0))
}

func mul(a args) (ojson.Value, error) {
	x, y := a.int(0), a.int(1)
	return fitting(x*y, y == 0 || quotientFits(x, y) && x*y/y == x)
}

func div(a args) (ojson.Value, error) {
	x, y := a.int(0), a.int(1)
	if y == 0 {
		return nil, errZeroDivisor
	}
	return fitting(x/y, quotientFits(x, y))
}

func mod(a args) (ojson.Value, error) {
	if a.int(1) == 0 {
		return nil, errZeroDivisor
	}
	return ojson.Int(a.int(0) % a.int(1)), nil
}

var errZeroDivisor = errors.New("cannot divide by zero")

func quotientFits(x, y int64) bool { return x != math.MinInt64 || y != -1 }

func fitting(n int64, fits bool) (ojson.Value, error) {
	if !fits {
		return nil, errors.New("the result does not fit 64 bits")
	}
	return ojson.Int(n), nil
}

// asFloat takes a mode, because ARM cuts off an integer's last bits in some functions and rounds them in others.
func asFloat(v ojson.Value, mode big.RoundingMode) float64 {
	if n, ok := v.(ojson.Int); ok {
		f, _ := new(big.Float).SetMode(mode).SetPrec(53).SetInt64(int64(n)).Float64()
		return f
	}
	return v.(ojson.Number).Float()
}

func compareNumbers(x, y ojson.Value, mode big.RoundingMode) int {
	if kindOf(x)|kindOf(y) == integer {
		return cmp.Compare(x.(ojson.Int), y.(ojson.Int))
	}
	return cmp.Compare(asFloat(x, mode), asFloat(y, mode))
}

func smallest(a args) (ojson.Value, error) { return extreme(a, -1) }
func largest(a args) (ojson.Value, error)  { return extreme(a, 1) }

// extreme returns the number that lies furthest in a direction. A fraction wins a tie with an integer.
func extreme(a args, direction int) (ojson.Value, error) {
	if list, ok := a[0].(ojson.Array); ok && len(a) == 1 {
		a = args(list)
	}
	if len(a) == 0 {
		return nil, errors.New("the array is empty")
	}
	if err := expectItems(a, number); err != nil {
		return nil, err
	}
	best := a[0]
	for _, v := range a[1:] {
		if order := compareNumbers(v, best, big.ToNearestEven); order == direction || order == 0 && kindOf(v) == fraction {
			best = v
		}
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
