package types

import (
	"cmp"
	"strings"
	"sync"
	"sync/atomic"
)

// Object is an object with some known properties. It must not be copied; use Clone.
type Object struct {
	Flags
	Name       string     // empty to spell out the properties
	Properties []Property // in the order of their declaration
	Rest       *Property  // what other keys hold; nil if there are none

	merges    int // how many it rests on, if it is merged from others
	indexOnce sync.Once
	index     map[string]int32
	views     [viewCount]atomic.Pointer[Object]
}

// Property is one property of an Object.
type Property struct {
	Name  string
	Type  Ref
	Flags PropertyFlags

	docAt uint32
	docs  *Docs
}

// Docs holds the descriptions of many properties, and decodes one only when it is asked for.
type Docs struct{ Text func(at uint32) string }

// Describe says where the property's description is kept.
func (p *Property) Describe(docs *Docs, at uint32) { p.docs, p.docAt = docs, at }

// Description returns what the owner of a resource type says of the property, or "". It is someone else's Markdown.
func (p *Property) Description() string {
	if p.docs == nil {
		return ""
	}
	return p.docs.Text(p.docAt)
}

// PropertyFlags say how a property may be used.
type PropertyFlags uint16

// The flags of a property.
const (
	Required PropertyFlags = 1 << iota
	ReadOnly
	WriteOnly
	// DeployTimeConstant takes only values that are known at the start of the deployment.
	DeployTimeConstant
	// ReadableAtStart can be read at the start of the deployment, as a resource's id and name can.
	ReadableAtStart
	// NoAny refuses a value of type any, because the compiler must see what it is.
	NoAny
	// ImplicitNull takes null, unless it is required, whatever its type.
	ImplicitNull
	// System is Bicep's own, not the resource provider's, so a mismatch is always an error.
	System
	// Fallback may be used, with a warning: it is not declared, but ARM or the object's type tolerates it.
	Fallback
	// LoopVariant is part of what tells the items of a loop apart.
	LoopVariant
	// Identifier is part of a resource's identity.
	Identifier
)

// Has reports whether any of the given flags is set.
func (f PropertyFlags) Has(flags PropertyFlags) bool { return f&flags != 0 }

// indexedFrom is the size at which a map beats a scan.
const indexedFrom = 24

// Property returns the property with exactly this name, or nil.
func (o *Object) Property(name string) *Property {
	if len(o.Properties) < indexedFrom {
		for i := range o.Properties {
			if o.Properties[i].Name == name {
				return &o.Properties[i]
			}
		}
		return nil
	}
	o.indexOnce.Do(func() {
		o.index = make(map[string]int32, len(o.Properties))
		for i := len(o.Properties) - 1; i >= 0; i-- {
			o.index[o.Properties[i].Name] = int32(i)
		}
	})
	if i, ok := o.index[name]; ok {
		return &o.Properties[i]
	}
	return nil
}

// PropertyIgnoringCase returns the property with this name in any letter case, or nil.
func (o *Object) PropertyIgnoringCase(name string) *Property {
	for i := range o.Properties {
		if strings.EqualFold(o.Properties[i].Name, name) {
			return &o.Properties[i]
		}
	}
	return nil
}

// Clone returns a copy whose properties can be changed until it is first used.
func (o *Object) Clone() *Object {
	return &Object{Flags: o.Flags, Name: o.Name, Properties: append([]Property(nil), o.Properties...), Rest: o.Rest}
}

// PropertyOrRest returns what a key holds: its own property, or else Rest, which may be nil.
func (o *Object) PropertyOrRest(name string) *Property { return cmp.Or(o.Property(name), o.Rest) }

// FindProperty returns a property of an object, or of the first variant of a tagged union that has it, or nil.
func FindProperty(body Type, name string) *Property {
	if object, ok := body.(*Object); ok {
		return object.Property(name)
	}
	for _, variant := range Bodies(body) {
		if property := variant.Property(name); property != nil {
			return property
		}
	}
	return nil
}

// PropertyFlagsOf returns the flags of what FindProperty finds, or none.
func PropertyFlagsOf(body Type, name string) PropertyFlags {
	if property := FindProperty(body, name); property != nil {
		return property.Flags
	}
	return 0
}
