package types

import (
	"regexp"
	"slices"
	"sync"

	"github.com/bicepx/bicepx/internal/arm/armfn"
)

// Named returns the type that a keyword such as string stands for, or nil.
func Named(keyword string) Type {
	switch keyword {
	case "string":
		return AnyString
	case "int":
		return AnyInt
	case "bool":
		return AnyBool
	case "object":
		return AnyObject
	case "array":
		return AnyArray
	case "any":
		return Any
	}
	return nil
}

// IsString reports whether t is a string, a literal one included.
func IsString(t Type) bool { return family(t) == AnyString }

// IsInt reports whether t is an integer, a literal one included.
func IsInt(t Type) bool { return family(t) == AnyInt }

// IsBool reports whether t is a truth value, a literal one included.
func IsBool(t Type) bool { return family(t) == AnyBool }

// IsArray reports whether t is an Array or a Tuple.
func IsArray(t Type) bool { return family(t) == AnyArray }

// IsObject reports whether t is an Object or a Tagged union.
func IsObject(t Type) bool { return family(t) == AnyObject }

// IsScalar reports a type with one value. Objects and arrays are left out: their types do not say that they have
// nothing else.
func IsScalar(t Type) bool { return rank(t) != rankOfPrimitives && rank(t) != rankOfComposites }

func family(t Type) Type {
	switch t.(type) {
	case *String, *StringLiteral:
		return AnyString
	case *Int, *IntLiteral:
		return AnyInt
	case *Bool, *BoolLiteral:
		return AnyBool
	case *Array, *Tuple:
		return AnyArray
	case *Object, *Tagged:
		return AnyObject
	}
	return nil
}

// Primitive returns the one of AnyString, AnyInt, AnyBool, AnyArray and AnyObject that holds every value of t other
// than null, or nil if there is none. It is the type that ARM knows.
func Primitive(t Type) Type {
	union, ok := NonNull(t).(*Union)
	if !ok {
		return family(NonNull(t))
	}
	common := family(union.Members[0])
	if !union.isEnumeration() && slices.ContainsFunc(union.Members[1:], func(member Type) bool { return family(member) != common }) {
		return nil
	}
	return common
}

// BodyOf returns the properties of a resource, module or scope, and any other type as it is.
func BodyOf(t Type) Type {
	switch t := t.(type) {
	case *Resource:
		return t.Body
	case *Module:
		return t.Body
	case *ScopeRef:
		if t.Body != nil {
			return t.Body
		}
	}
	return t
}

// ItemOf returns the type of any item of an Array or Tuple, or of a union of them, and Any for other types.
func ItemOf(t Type) Type {
	switch t := t.(type) {
	case *Array:
		return t.Item.Resolve()
	case *Tuple:
		t.itemOnce.Do(func() { t.item = UnionOf(ResolveAll(t.Items)...) })
		return t.item
	case *Union:
		items := make([]Type, len(t.Members))
		for i, member := range t.Members {
			items[i] = ItemOf(member)
		}
		return UnionOf(items...)
	}
	return Any
}

// ResolveAll returns the type of each reference.
func ResolveAll(refs []Ref) []Type {
	resolved := make([]Type, len(refs))
	for i, ref := range refs {
		resolved[i] = ref.Resolve()
	}
	return resolved
}

// Length returns the limits on the length of a string or array. Neither is set for other types.
func Length(t Type) (minimum, maximum Bound) {
	switch t := t.(type) {
	case *String:
		return t.MinLength, t.MaxLength
	case *Array:
		return t.MinLength, t.MaxLength
	case *StringLiteral:
		length := Limit(TextLength(t.Value))
		return length, length
	case *Tuple:
		length := Limit(int64(len(t.Items)))
		return length, length
	}
	return Bound{}, Bound{}
}

// TextLength counts UTF-16 code units, as ARM does.
func TextLength(text string) int64 { return int64(armfn.TextLength(text)) }

// Range returns the limits on an integer. Neither is set for other types.
func Range(t Type) (minimum, maximum Bound) {
	switch t := t.(type) {
	case *Int:
		return t.Min, t.Max
	case *IntLiteral:
		return Limit(t.Value), Limit(t.Value)
	case *Union:
		minimum, maximum = Range(t.Members[0])
		for _, member := range t.Members[1:] {
			low, high := Range(member)
			minimum = Bound{minimum.Set && low.Set, min(minimum.Value, low.Value)}
			maximum = Bound{maximum.Set && high.Set, max(maximum.Value, high.Value)}
		}
	}
	return minimum, maximum
}

var compiledPatterns sync.Map

// Matches reports whether text fits the string's pattern. A pattern that Go cannot read lets everything through.
func (s *String) Matches(text string) bool {
	if s.Pattern == "" {
		return true
	}
	cached, ok := compiledPatterns.Load(s.Pattern)
	if !ok {
		compiled, _ := regexp.Compile(s.Pattern)
		cached, _ = compiledPatterns.LoadOrStore(s.Pattern, compiled)
	}
	pattern := cached.(*regexp.Regexp)
	// Azure's patterns take \w to include every script, and Go's does not.
	return pattern == nil || TextLength(text) != int64(len(text)) || pattern.MatchString(text)
}
