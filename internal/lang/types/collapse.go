package types

import (
	"cmp"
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
		flags |= member.flags()
	}
	return flags
}

// stretch is a range of numbers or lengths, with the flags of the types that it comes from.
type stretch struct {
	Interval
	flags Flags
}

func covered(stretches []stretch, n int64) bool {
	return slices.ContainsFunc(stretches, func(i stretch) bool { return i.Low <= n && n <= i.High })
}

// fuse joins the stretches that overlap or touch.
func fuse(stretches []stretch) []stretch {
	slices.SortFunc(stretches, func(a, b stretch) int { return cmp.Compare(a.Low, b.Low) })
	fused := stretches[:0]
	for _, next := range stretches {
		if last := len(fused) - 1; last >= 0 && (next.Low <= fused[last].High || next.Low-1 == fused[last].High) {
			fused[last].High = max(fused[last].High, next.High)
			fused[last].flags |= next.flags
		} else {
			fused = append(fused, next)
		}
	}
	return fused
}

func joinStrings(members []Type) []Type {
	var lengths []stretch
	var only String
	for _, member := range members {
		if wide, ok := member.(*String); ok {
			lengths = append(lengths, stretch{LengthOf(wide), wide.Flags})
			only = *wide
		}
	}
	if len(lengths) != 1 {
		only.Pattern = ""
	}
	lengths = fuse(lengths)
	var joined []Type
	for _, length := range lengths {
		low, high := length.Bounds(0)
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
	ranges := make([]stretch, len(members))
	for i, member := range members {
		ranges[i] = stretch{ValuesOf(member), member.flags()}
	}
	var joined []Type
	for _, r := range fuse(ranges) {
		joined = append(joined, IntOf(r.Interval, r.flags))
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
		lengths []stretch
	}
	var groups []group
	var tuples, joined []Type
	for _, member := range members {
		item := ItemOf(member)
		_, isTuple := member.(*Tuple)
		if _, mixed := item.(*Union); item == Never || mixed && isTuple {
			tuples = append(tuples, member)
			continue
		}
		at := slices.IndexFunc(groups, func(g group) bool { return Same(g.item, item) })
		if at < 0 {
			at, groups = len(groups), append(groups, group{item: item})
		}
		groups[at].lengths = fuse(append(groups[at].lengths, stretch{LengthOf(member), member.flags()}))
	}
	for _, g := range groups {
		for _, length := range g.lengths {
			low, high := length.Bounds(0)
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
