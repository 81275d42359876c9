package types

import (
	"cmp"
	"slices"
	"strings"
)

// UnionOf returns the type of a value that has any of the given types: flattened, without repeats, and with the
// scalars in order. No types give Never.
func UnionOf(all ...Type) Type {
	if len(all) == 1 || len(all) == 2 && all[0] == all[1] {
		return all[0]
	}
	if len(all) == 2 && all[1] == Null && isOrdinary(all[0]) { // as most unions are
		return &Union{Members: []Type{Null, all[0]}}
	}
	members := make([]Type, 0, len(all)+1)
	for _, t := range all {
		switch union, isUnion := t.(*Union); {
		case t == Error:
			return Error
		case isUnion:
			members = append(members, union.Members...)
		case t != Never:
			members = append(members, t)
		}
	}
	if slices.Contains(members, Any) {
		return Any
	}
	if at := slices.IndexFunc(members, isPlainArray); at >= 0 {
		plain := members[at]
		members = append(slices.DeleteFunc(members, IsArray), plain)
	}
	slices.SortStableFunc(members, compareScalars)
	switch members = distinct(members); len(members) {
	case 0:
		return Never
	case 1:
		return members[0]
	}
	return &Union{Members: members}
}

func isOrdinary(t Type) bool {
	switch t.(type) {
	case *Special, *Union:
		return false
	}
	return true
}

// Members returns the members of a union, or else the type alone. The result must not be changed.
func Members(t Type) []Type {
	if union, ok := t.(*Union); ok {
		return union.Members
	}
	return []Type{t}
}

// Nullable returns t | null.
func Nullable(t Type) Type {
	union, ok := t.(*Union)
	switch {
	case !ok:
		return UnionOf(t, Null)
	case IsNullable(t):
		return t
	}
	return union.toggle(func() []Type { return slices.Concat([]Type{Null}, union.Members) })
}

// IsNullable reports whether t is a union with null in it.
func IsNullable(t Type) bool {
	union, ok := t.(*Union)
	return ok && union.Members[0] == Null
}

// NonNull returns t without the null of a nullable union.
func NonNull(t Type) Type {
	if !IsNullable(t) {
		return t
	}
	union := t.(*Union)
	if len(union.Members) == 2 {
		return union.Members[1]
	}
	return union.toggle(func() []Type { return union.Members[1:] })
}

// toggle makes the union's counterpart once, so that each use of a large one shares what is known about it.
func (u *Union) toggle(members func() []Type) *Union {
	if u.toggled.Load() == nil {
		other := &Union{Members: members()}
		other.toggled.Store(u)
		u.toggled.CompareAndSwap(nil, other)
	}
	return u.toggled.Load()
}

// HasLiteral finds a string, number or truth value among the sorted members, so that large unions stay cheap.
func (u *Union) HasLiteral(t Type) bool {
	if t == Null || !IsScalar(t) {
		return false
	}
	_, found := slices.BinarySearchFunc(u.Members, t, compareScalars)
	return found
}

// isEnumeration reports whether the members, null aside, are literals of one kind. Their order shows that at once.
func (u *Union) isEnumeration() bool {
	first, last := u.Members[0], u.Members[len(u.Members)-1]
	if first == Null {
		first = u.Members[1]
	}
	return rank(first) == rank(last) && rankOfPrimitives < rank(first) && rank(first) < rankOfComposites
}

func isPlainArray(t Type) bool {
	array, ok := t.(*Array)
	return ok && array.Flags == 0 && array.Item == Any && !array.MinLength.Set && !array.MaxLength.Set
}

const rankOfPrimitives, rankOfComposites = 1, 5

// rank groups the members of a union. Null comes first, where IsNullable looks for it.
func rank(t Type) int {
	switch t.(type) {
	case *Special:
		if t == Null {
			return 0
		}
	case *Bool, *Int, *String:
		return rankOfPrimitives
	case *StringLiteral:
		return 2
	case *BoolLiteral:
		return 3
	case *IntLiteral:
		return 4
	}
	return rankOfComposites
}

func compareScalars(a, b Type) int {
	if order := cmp.Compare(rank(a), rank(b)); order != 0 {
		return order
	}
	switch a := a.(type) {
	case *StringLiteral:
		return strings.Compare(a.Value, b.(*StringLiteral).Value)
	case *IntLiteral:
		return cmp.Compare(a.Value, b.(*IntLiteral).Value)
	case *BoolLiteral:
		return cmp.Compare(Name(a), Name(b))
	}
	return 0
}

// comparedInPairs is how many members are searched for an equal one. Past it, only neighbours and pointers are.
const comparedInPairs = 16

func distinct(sorted []Type) []Type {
	var seen map[Type]bool
	if len(sorted) > comparedInPairs {
		seen = make(map[Type]bool)
	}
	kept := sorted[:0]
	for _, t := range sorted {
		recent := kept[max(0, len(kept)-comparedInPairs):]
		if seen[t] || slices.ContainsFunc(recent, func(other Type) bool { return same(t, other, sameDepth) }) {
			continue
		}
		if seen != nil && rank(t) == rankOfComposites {
			seen[t] = true
		}
		kept = append(kept, t)
	}
	return kept
}

// sameDepth bounds the comparison of lists in lists, which may recur or share parts.
const sameDepth = 3

// Same reports whether two types are surely equal. Objects are equal only to themselves.
func Same(a, b Type) bool { return same(a, b, sameDepth) }

func same(a, b Type, depth int) bool {
	if a == b {
		return true
	}
	return sameShape(a, b, func(x, y Ref) bool {
		left, leftKnown := x.(Type)
		right, rightKnown := y.(Type)
		return x == y || depth > 0 && leftKnown && rightKnown && same(left, right, depth-1)
	})
}

// sameShape compares scalars, lists and unions, and leaves their parts to sameRef.
func sameShape(a, b Type, sameRef func(x, y Ref) bool) bool {
	switch a := a.(type) {
	case *String:
		return sameValue(a, b)
	case *Int:
		return sameValue(a, b)
	case *Bool:
		return sameValue(a, b)
	case *StringLiteral, *IntLiteral, *BoolLiteral:
		return compareScalars(a, b) == 0 && a.Has(Secure) == b.Has(Secure)
	case *Array:
		b, ok := b.(*Array)
		return ok && a.Flags == b.Flags && a.MinLength == b.MinLength && a.MaxLength == b.MaxLength && sameRef(a.Item, b.Item)
	case *Tuple:
		b, ok := b.(*Tuple)
		return ok && a.Flags == b.Flags && slices.EqualFunc(a.Items, b.Items, sameRef)
	case *Union:
		b, ok := b.(*Union)
		return ok && slices.EqualFunc(a.Members, b.Members, func(x, y Type) bool { return sameRef(x, y) })
	}
	return false
}

func sameValue[T comparable, P interface {
	*T
	Type
}](a P, b Type) bool {
	other, ok := b.(P)
	return ok && *a == *other
}
