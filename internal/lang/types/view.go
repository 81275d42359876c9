package types

import "slices"

// view is a change that is made to a type and to everything in it. Each Object keeps its views, which closes cycles.
type view uint8

const (
	readable view = iota
	writable
	opened
	viewCount
)

// Readable returns t with its write-only properties made readable, as resourceInput<> has it.
func Readable(t Type) Type { return readable.of(t) }

// Writable returns t with its read-only properties made writable, as resourceOutput<> has it.
func Writable(t Type) Type { return writable.of(t) }

// Opened returns t as a later API version may have it: with more properties, variants and enum values than t knows.
func Opened(t Type) Type { return opened.of(t) }

func (v view) of(t Type) Type {
	if object, ok := t.(*Object); ok {
		return v.object(object)
	}
	if v != opened {
		return t
	}
	switch t := t.(type) {
	case *Array:
		array := *t
		array.Item = v.lazily(t.Item)
		return &array
	case *Tagged:
		tagged := &Tagged{Flags: t.Flags | Loose, Name: t.Name, Tag: t.Tag, Variants: slices.Clone(t.Variants)}
		for i, variant := range t.Variants {
			tagged.Variants[i].Body = v.lazily(variant.Body)
		}
		return tagged
	case *Union:
		if Primitive(t) == AnyString {
			literals := slices.DeleteFunc(slices.Clone(t.Members), func(member Type) bool { _, plain := member.(*String); return plain })
			return UnionOf(append(literals, &String{Flags: FlagsOf(t.Members...) | Loose})...)
		}
	}
	return t
}

func (v view) lazily(ref Ref) Ref {
	if t, ok := ref.(Type); ok && rank(t) < rankOfComposites {
		return ref
	}
	return Defer(func() Type { return v.of(ref.Resolve()) })
}

func (v view) object(object *Object) *Object {
	if len(object.Properties) == 0 && object.Rest != nil && v != opened || object == AnyObject {
		return object
	}
	if known := object.views[v].Load(); known != nil {
		return known
	}
	changed := object.Clone()
	dropped := [viewCount]PropertyFlags{readable: WriteOnly, writable: ReadOnly}[v]
	for i := range changed.Properties {
		property := &changed.Properties[i]
		property.Flags &^= dropped
		property.Type = v.lazily(property.Type)
	}
	if v == opened {
		changed.Flags |= Loose
		changed.Rest = &Property{Type: Any}
		if object.Rest != nil {
			changed.Rest.Type, changed.Rest.Flags = v.lazily(object.Rest.Type), object.Rest.Flags&^Fallback
		}
	}
	changed.views[v].Store(changed)
	object.views[v].CompareAndSwap(nil, changed)
	return object.views[v].Load()
}
