package types

import (
	"math"
	"strconv"
)

// Interval is the range of a number or of a length. The extremes of int64 stand for no limit, and absorb arithmetic.
type Interval struct{ Low, High int64 }

const noFloor, NoCeiling = math.MinInt64, math.MaxInt64

// Exactly returns the interval of one number.
func Exactly(n int64) Interval { return Interval{n, n} }

// Between returns the interval from one number to another.
func Between(low, high int64) Interval { return Interval{low, high} }

// Bounds returns the ends as limits, where floor is the least that any value of the kind has.
func (r Interval) Bounds(floor int64) (low, high Bound) {
	if r.Low > floor {
		low = Limit(r.Low)
	}
	if r.High != NoCeiling {
		high = Limit(max(r.High, floor))
	}
	return low, high
}

// Cover returns the smallest interval that holds both.
func (r Interval) Cover(s Interval) Interval { return Interval{min(r.Low, s.Low), max(r.High, s.High)} }

// Plus returns the range of a sum.
func (r Interval) Plus(s Interval) Interval { return Interval{sum(r.Low, s.Low), sum(r.High, s.High)} }

// Times multiplies two lengths.
func (r Interval) Times(s Interval) Interval {
	return Interval{product(r.Low, s.Low), product(r.High, s.High)}
}

// Without returns the length that is left once some are dropped.
func (r Interval) Without(dropped Interval) Interval {
	rest := Interval{max(r.Low-max(dropped.High, 0), 0), r.High}
	if r.High != NoCeiling {
		rest.High = max(r.High-max(dropped.Low, 0), 0)
	}
	return rest
}

// UpTo returns the length that is left once at most some are kept.
func (r Interval) UpTo(kept Interval) Interval {
	return Interval{max(min(r.Low, kept.Low), 0), max(min(r.High, kept.High), 0)}
}

func sum(a, b int64) int64 {
	switch {
	case a == NoCeiling || b == NoCeiling || b > 0 && a > NoCeiling-b:
		return NoCeiling
	case a == noFloor || b == noFloor || b < 0 && a < noFloor-b:
		return noFloor
	}
	return a + b
}

func product(a, b int64) int64 {
	if a > 0 && b > NoCeiling/a {
		return NoCeiling
	}
	return a * b
}

// ValuesOf returns the range of an integer.
func ValuesOf(t Type) Interval {
	low, high := Range(t)
	return Interval{low.Or(noFloor), high.Or(NoCeiling)}
}

// LengthOf returns the range of the length of a string or an array.
func LengthOf(t Type) Interval {
	low, high := Length(t)
	return Interval{low.Or(0), high.Or(NoCeiling)}
}

// IntOf returns the type of the integers in a range.
func IntOf(r Interval, flags Flags) Type {
	low, high := r.Bounds(noFloor)
	switch {
	case r.Low == r.High:
		return &IntLiteral{Flags: flags, Value: r.Low}
	case flags == 0 && !low.Set && !high.Set:
		return AnyInt
	}
	return &Int{Flags: flags, Min: low, Max: high}
}

// StringOf returns the type of the strings of a length.
func StringOf(length Interval, flags Flags) Type {
	low, high := length.Bounds(0)
	switch {
	case length.High == 0:
		return &StringLiteral{}
	case flags == 0 && !low.Set && !high.Set:
		return AnyString
	}
	return &String{Flags: flags, MinLength: low, MaxLength: high}
}

// ArrayOf returns the type of the arrays of a length.
func ArrayOf(item Type, length Interval, flags Flags) Type {
	low, high := length.Bounds(0)
	switch {
	case length.High == 0:
		return &Tuple{}
	case item == Any && flags == 0 && !low.Set && !high.Set:
		return AnyArray
	}
	return &Array{Flags: flags, Item: item, MinLength: low, MaxLength: high}
}

// LengthAsText returns how long a value is once it is written as a string.
func LengthAsText(t Type) Interval {
	if t == Null {
		return Exactly(0)
	}
	switch t := t.(type) {
	case *Union:
		length := LengthAsText(t.Members[0])
		for _, member := range t.Members[1:] {
			length = length.Cover(LengthAsText(member))
		}
		return length
	case *Int, *IntLiteral:
		values := ValuesOf(t)
		length := digits(values.Low).Cover(digits(values.High))
		if values.Low <= 0 && 0 <= values.High {
			length.Low = 1
		}
		return length
	case *BoolLiteral:
		return Exactly(int64(len(strconv.FormatBool(t.Value))))
	case *Bool:
		return Interval{4, 5}
	case *Array, *Tuple, *Object, *Tagged:
		return Interval{2, NoCeiling}
	}
	return LengthOf(t)
}

func digits(n int64) Interval { return Exactly(int64(len(strconv.FormatInt(n, 10)))) }

// Or returns the limit, or otherwise if there is none.
func (b Bound) Or(otherwise int64) int64 {
	if b.Set {
		return b.Value
	}
	return otherwise
}
