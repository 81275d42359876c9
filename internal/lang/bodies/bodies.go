// Package bodies gives the types of resource and module bodies: what the owner of a type publishes, with what Bicep
// adds to it, such as scope, parent and dependsOn.
package bodies

import (
	"sync"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Form is how a resource is declared, as far as it changes the body.
type Form struct {
	Mode      ast.Mode
	Nested    bool // in the body of its parent
	HasParent bool // nested, or with a parent property: the name has one segment
	ByID      bool // named by id instead of name
	Scoped    bool // it has a scope property
}

// Cache builds each body once for a whole run. The zero value is ready, and safe for concurrent use.
type Cache struct{ built sync.Map }

type key struct {
	published *types.Resource    // nil for an unknown type
	name      types.ResourceName // only for an unknown type
	form      Form
}

// Resource returns a published type as a declaration of the given form has it.
func (c *Cache) Resource(published *types.Resource, form Form) *types.Resource {
	return c.once(key{published: published, form: form}, func() *types.Resource { return declared(published, form) })
}

// Unknown does the same for an Azure type that no catalog has.
func (c *Cache) Unknown(name types.ResourceName, form Form) *types.Resource {
	name = name.Clone()
	return c.once(key{name: name, form: form}, func() *types.Resource {
		body := genericBody(name, func(string) bool { return true })
		return declared(&types.Resource{Name: name, Match: types.Unknown, Scopes: types.AzureScopes, Body: body}, form)
	})
}

func (c *Cache) once(k key, build func() *types.Resource) *types.Resource {
	resource, ok := c.built.Load(k)
	if !ok {
		resource, _ = c.built.LoadOrStore(k, build())
	}
	return resource.(*types.Resource)
}

func declared(published *types.Resource, form Form) *types.Resource {
	resource := *published
	resource.Published = published.Body
	if published.Extension != nil {
		resource.Body = eachVariant(published.Body, func(body *types.Object) *types.Object { return extensionBody(body, form) })
	} else {
		resource.Body = azureBody(published, form)
	}
	return &resource
}

func eachVariant(body types.Type, change func(*types.Object) *types.Object) types.Type {
	switch body := body.(type) {
	case *types.Object:
		return change(body)
	case *types.Tagged:
		tagged := &types.Tagged{Flags: body.Flags, Name: body.Name, Tag: body.Tag, Variants: make([]types.Variant, len(body.Variants))}
		for i, variant := range body.Variants {
			tagged.Variants[i] = types.Variant{Tag: variant.Tag, Body: types.Defer(func() types.Type {
				return eachVariant(variant.Body.Resolve(), change)
			})}
		}
		return tagged
	}
	return body
}

// draft is an object whose properties are still being changed.
type draft struct{ *types.Object }

func (d draft) find(name string) *types.Property {
	for i := range d.Properties {
		if d.Properties[i].Name == name {
			return &d.Properties[i]
		}
	}
	return nil
}

func (d draft) set(name string, t types.Ref, flags types.PropertyFlags) {
	property := types.Property{Name: name, Type: t, Flags: flags}
	if known := d.find(name); known != nil {
		*known = property
	} else {
		d.Properties = append(d.Properties, property)
	}
}

func (d draft) mark(flags types.PropertyFlags, names ...string) {
	for _, name := range names {
		if property := d.find(name); property != nil {
			property.Flags |= flags
		}
	}
}

// freeze makes every property read-only, except those that keep accepts.
func (d draft) freeze(keep func(*types.Property) bool) {
	for i := range d.Properties {
		if property := &d.Properties[i]; !keep(property) {
			property.Flags = property.Flags&^types.Required | types.ReadOnly
		}
	}
	if d.Rest != nil {
		d.Rest = &types.Property{Type: d.Rest.Type, Flags: d.Rest.Flags | types.ReadOnly}
	}
}

// link is a property that points at another declaration, which the compiler must see through.
const link = types.WriteOnly | types.DeployTimeConstant | types.ReadableAtStart | types.NoAny | types.LoopVariant

var dependencies = &types.Array{Item: types.Dependency}

func extensionBody(published *types.Object, form Form) *types.Object {
	body := draft{published.Clone()}
	if form.Mode == ast.Existing {
		keepIdentifiers(body)
	} else {
		body.set("dependsOn", dependencies, types.WriteOnly|types.NoAny)
	}
	return body.Object
}

func keepIdentifiers(body draft) {
	body.freeze(func(property *types.Property) bool {
		if !property.Flags.Has(types.Identifier) {
			return false
		}
		if inner, ok := property.Type.Resolve().(*types.Object); ok {
			property.Type = types.Defer(func() types.Type {
				identifiers := draft{inner.Clone()}
				keepIdentifiers(identifiers)
				return identifiers.Object
			})
		}
		return true
	})
}
