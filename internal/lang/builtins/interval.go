package builtins

import (
	"math"

	"github.com/bicepx/bicepx/internal/lang/types"
)

// interval is the range of a number or of a length. The extremes of int64 stand for no limit, and absorb arithmetic.
type interval struct{ low, high int64 }

const (
	noFloor   = math.MinInt64
	noCeiling = math.MaxInt64
)

func exactly(n int64) interval { return interval{n, n} }

func between(low, high types.Bound, floor int64) interval {
	return interval{low.Or(floor), high.Or(noCeiling)}
}

func (r interval) bounds(floor int64) (low, high types.Bound) {
	if r.low > floor {
		low = types.Limit(r.low)
	}
	if r.high != noCeiling {
		high = types.Limit(max(r.high, floor))
	}
	return low, high
}

func (r interval) cover(s interval) interval { return interval{min(r.low, s.low), max(r.high, s.high)} }
func (r interval) plus(s interval) interval  { return interval{sum(r.low, s.low), sum(r.high, s.high)} }

// times multiplies two lengths.
func (r interval) times(s interval) interval {
	return interval{product(r.low, s.low), product(r.high, s.high)}
}

// without returns the length that is left once some are dropped.
func (r interval) without(dropped interval) interval {
	rest := interval{max(r.low-max(dropped.high, 0), 0), r.high}
	if r.high != noCeiling {
		rest.high = max(r.high-max(dropped.low, 0), 0)
	}
	return rest
}

// upTo returns the length that is left once at most some are kept.
func (r interval) upTo(kept interval) interval {
	return interval{max(min(r.low, kept.low), 0), max(min(r.high, kept.high), 0)}
}

func sum(a, b int64) int64 {
	switch {
	case a == noCeiling || b == noCeiling || b > 0 && a > noCeiling-b:
		return noCeiling
	case a == noFloor || b == noFloor || b < 0 && a < noFloor-b:
		return noFloor
	}
	return a + b
}

func product(a, b int64) int64 {
	if a > 0 && b > noCeiling/a {
		return noCeiling
	}
	return a * b
}

// valuesOf returns the range of an integer.
func valuesOf(t types.Type) interval {
	low, high := types.Range(t)
	return between(low, high, noFloor)
}

// lengthOf returns the range of the length of a string or an array.
func lengthOf(t types.Type) interval {
	low, high := types.Length(t)
	return between(low, high, 0)
}

func intOf(r interval, flags types.Flags) types.Type {
	low, high := r.bounds(noFloor)
	switch {
	case r.low == r.high:
		return &types.IntLiteral{Flags: flags, Value: r.low}
	case flags == 0 && !low.Set && !high.Set:
		return types.AnyInt
	}
	return &types.Int{Flags: flags, Min: low, Max: high}
}

func stringOf(length interval, flags types.Flags) types.Type {
	low, high := length.bounds(0)
	switch {
	case length.high == 0:
		return emptyString
	case flags == 0 && !low.Set && !high.Set:
		return types.AnyString
	}
	return &types.String{Flags: flags, MinLength: low, MaxLength: high}
}

func arrayOf(item types.Type, length interval, flags types.Flags) types.Type {
	low, high := length.bounds(0)
	switch {
	case length.high == 0:
		return emptyTuple
	case item == types.Any && flags == 0 && !low.Set && !high.Set:
		return types.AnyArray
	}
	return &types.Array{Flags: flags, Item: item, MinLength: low, MaxLength: high}
}
