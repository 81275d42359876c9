package types

import (
	"cmp"
	"math"
	"slices"
)

// Collapse returns the union of the types in its simplest form, if its members other than null are all of one kind:
// ranges are joined, literals that a wider member covers are dropped, and objects become one Object or Tagged union.
// Otherwise it returns the plain union and false.
func Collapse(all ...Type) (Type, bool) {
	t := UnionOf(all...)
	union, ok := t.(*Union)
	if !ok {
		return t, t != Any && t != Never
	}
	union.collapseOnce.Do(func() { union.collapsed = collapse(union, nil) })
	if union.collapsed == nil {
		return union, false
	}
	return union.collapsed, true
}

// Simplify is Collapse for a caller that takes the plain union just as well.
func Simplify(all ...Type) Type {
	t, _ := Collapse(all...)
	return t
}

// collapse returns nil for members of different kinds.
func collapse(union *Union, merges *merges) Type {
	members := union.Members
	if IsNullable(union) {
		members = members[1:]
	}
	kind := Primitive(union)
	if kind != nil && len(members) == 1 {
		return union
	}
	var joined []Type
	switch kind {
	case AnyString:
		joined = joinStrings(members)
	case AnyInt:
		joined = joinInts(members)
	case AnyBool:
		joined = []Type{&Bool{Flags: FlagsOf(members...)}}
	case AnyArray:
		joined = joinArrays(members)
	case AnyObject:
		joined = []Type{mergeObjects(members, merges)}
	default:
		return nil
	}
	if slices.Equal(joined, members) {
		return union
	}
	if IsNullable(union) {
		joined = append(joined, Null)
	}
	return UnionOf(joined...)
}

// FlagsOf returns the flags that any of the types has.
func FlagsOf[T Type](members ...T) Flags {
	var flags Flags
	for _, member := range members {
		for flag := WarnOnMismatch; flag <= Secure; flag <<= 1 {
			if member.Has(flag) {
				flags |= flag
			}
		}
	}
	return flags
}

// interval is a closed range of numbers or lengths.
type interval struct {
	low, high int64
	flags     Flags
}

func intervalOf(t Type, limits func(Type) (Bound, Bound), floor int64) interval {
	low, high := limits(t)
	return interval{low.Or(floor), high.Or(math.MaxInt64), FlagsOf(t)}
}

// Or returns the limit, or otherwise if there is none.
func (b Bound) Or(otherwise int64) int64 {
	if b.Set {
		return b.Value
	}
	return otherwise
}

func (i interval) bounds(floor int64) (low, high Bound) {
	if i.low > floor {
		low = Limit(i.low)
	}
	if i.high < math.MaxInt64 {
		high = Limit(i.high)
	}
	return low, high
}

func covered(intervals []interval, n int64) bool {
	return slices.ContainsFunc(intervals, func(i interval) bool { return i.low <= n && n <= i.high })
}

// fuse joins the intervals that overlap or touch.
func fuse(intervals []interval) []interval {
	slices.SortFunc(intervals, func(a, b interval) int { return cmp.Compare(a.low, b.low) })
	fused := intervals[:0]
	for _, next := range intervals {
		if last := len(fused) - 1; last >= 0 && (next.low <= fused[last].high || next.low-1 == fused[last].high) {
			fused[last].high = max(fused[last].high, next.high)
			fused[last].flags |= next.flags
		} else {
			fused = append(fused, next)
		}
	}
	return fused
}

func joinStrings(members []Type) []Type {
	var lengths []interval
	var only String
	for _, member := range members {
		if wide, ok := member.(*String); ok {
			lengths = append(lengths, intervalOf(wide, Length, 0))
			only = *wide
		}
	}
	if len(lengths) != 1 {
		only.Pattern = ""
	}
	lengths = fuse(lengths)
	var joined []Type
	for _, length := range lengths {
		low, high := length.bounds(0)
		joined = append(joined, &String{Flags: length.flags, MinLength: low, MaxLength: high, Pattern: only.Pattern})
	}
	for _, member := range members {
		if literal, ok := member.(*StringLiteral); ok && (!covered(lengths, TextLength(literal.Value)) || !only.Matches(literal.Value)) {
			joined = append(joined, literal)
		}
	}
	return joined
}

func joinInts(members []Type) []Type {
	ranges := make([]interval, len(members))
	for i, member := range members {
		ranges[i] = intervalOf(member, Range, math.MinInt64)
	}
	var joined []Type
	for _, r := range fuse(ranges) {
		if low, high := r.bounds(math.MinInt64); r.low == r.high {
			joined = append(joined, &IntLiteral{Flags: r.flags, Value: r.low})
		} else {
			joined = append(joined, &Int{Flags: r.flags, Min: low, Max: high})
		}
	}
	return joined
}

// joinArrays merges arrays that have one item type, and drops the tuples that an array covers.
func joinArrays(members []Type) []Type {
	if len(members) > comparedInPairs {
		return members
	}
	type group struct {
		item    Type
		lengths []interval
	}
	var groups []group
	var tuples, joined []Type
	for _, member := range members {
		item := ItemOf(member)
		if _, mixed := item.(*Union); item == Never || mixed && !isArrayType(member) {
			tuples = append(tuples, member)
			continue
		}
		at := slices.IndexFunc(groups, func(g group) bool { return Same(g.item, item) })
		if at < 0 {
			at, groups = len(groups), append(groups, group{item: item})
		}
		groups[at].lengths = fuse(append(groups[at].lengths, intervalOf(member, Length, 0)))
	}
	for _, g := range groups {
		for _, length := range g.lengths {
			low, high := length.bounds(0)
			joined = append(joined, &Array{Flags: length.flags, Item: g.item, MinLength: low, MaxLength: high})
		}
	}
	for _, tuple := range tuples {
		length, _ := Length(tuple)
		if !slices.ContainsFunc(groups, func(g group) bool { return covered(g.lengths, length.Value) && Assignable(ItemOf(tuple), g.item) }) {
			joined = append(joined, tuple)
		}
	}
	return joined
}

func isArrayType(t Type) bool {
	_, ok := t.(*Array)
	return ok
}
