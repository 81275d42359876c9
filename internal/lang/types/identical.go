package types

import "slices"

// Matcher compares types part by part. Its zero value is ready, and it must be dropped after its first false.
type Matcher struct{ assumed map[[2]Type]bool }

// Identical reports whether two types are surely alike in every part, names and flags included.
func (m *Matcher) Identical(x, y Ref) bool {
	if x == y || x == nil || y == nil {
		return x == y
	}
	const mostPairs = 1 << 16 // a graph that is made on demand may have no end
	a, b := x.Resolve(), y.Resolve()
	if a == b || m.assumed[[2]Type{a, b}] {
		return true
	}
	if m.assumed == nil {
		m.assumed = map[[2]Type]bool{}
	}
	m.assumed[[2]Type{a, b}] = true
	return len(m.assumed) < mostPairs && m.sameParts(a, b)
}

func (m *Matcher) sameParts(a, b Type) bool {
	switch a := a.(type) {
	case *StringLiteral, *IntLiteral, *BoolLiteral, *Union:
		return a.flags() == b.flags() && sameShape(a, b, m.Identical)
	case *Tagged:
		b, ok := b.(*Tagged)
		return ok && a.Flags == b.Flags && a.Name == b.Name && a.Tag == b.Tag &&
			slices.EqualFunc(a.Variants, b.Variants, func(x, y Variant) bool { return x.Tag == y.Tag && m.Identical(x.Body, y.Body) })
	case *Object:
		b, ok := b.(*Object)
		return ok && a.Flags == b.Flags && a.Name == b.Name && a.merges == b.merges && slices.EqualFunc(a.Properties, b.Properties, m.sameProperty) &&
			(a.Rest == b.Rest || a.Rest != nil && b.Rest != nil && m.sameProperty(*a.Rest, *b.Rest))
	}
	return sameShape(a, b, m.Identical)
}

func (m *Matcher) sameProperty(a, b Property) bool {
	return a.Name == b.Name && a.Flags == b.Flags && m.Identical(a.Type, b.Type)
}
