package builtins

import (
	"math"
	"strings"

	"github.com/bicepx/bicepx/internal/types"
)

// The results that are the same for every call.

func anything(*Call) types.Type { return types.Any }
func never(*Call) types.Type    { return types.Never }
func aString(*Call) types.Type  { return types.AnyString }
func anInt(*Call) types.Type    { return types.AnyInt }
func aBool(*Call) types.Type    { return types.AnyBool }
func anArray(*Call) types.Type  { return types.AnyArray }
func anObject(*Call) types.Type { return types.AnyObject }
func aSecret(*Call) types.Type  { return secretString }
func aGUID(*Call) types.Type    { return guidString }
func aHash(*Call) types.Type    { return hashString }

func someStrings(*Call) types.Type { return stringArray }
func someParts(*Call) types.Type   { return partsArray }

var (
	secretString = &types.String{Flags: types.Secure | types.Loose}
	guidString   = &types.String{MinLength: types.Bound{Set: true, Value: 36}, MaxLength: types.Bound{Set: true, Value: 36}}
	hashString   = &types.String{MinLength: types.Bound{Set: true, Value: 13}, MaxLength: types.Bound{Set: true, Value: 13}}
	stringArray  = &types.Array{Item: types.AnyString}
	partsArray   = &types.Array{Item: types.AnyString, MinLength: types.Bound{Set: true, Value: 1}}
	emptyString  = &types.StringLiteral{}
	emptyTuple   = &types.Tuple{}
)

// record returns an object that has strings under the names in texts, and the other properties.
func record(name, texts string, others ...types.Property) *types.Object {
	object := &types.Object{Name: name}
	for text := range strings.FieldsSeq(texts) {
		object.Properties = append(object.Properties, field(text, types.AnyString))
	}
	object.Properties = append(object.Properties, others...)
	return object
}

func field(name string, t types.Ref) types.Property { return types.Property{Name: name, Type: t} }

func dictionary(value types.Type) types.Type {
	return &types.Object{Name: "object", Rest: &types.Property{Type: value}}
}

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

// itemOf returns the type of the items of an array or a tuple, and nil for any other type, a union of arrays too.
func itemOf(t types.Type) types.Type {
	switch t.(type) {
	case *types.Array, *types.Tuple:
		return types.ItemOf(t)
	}
	return nil
}
