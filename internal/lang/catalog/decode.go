package catalog

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/lang/types"
)

// place is where a node stands in a resource. The same node is checked more strictly in one place than in another.
type place uint32 // as wide as an offset, which makes a view a map's fastest kind of key

const (
	inBody     place = iota // the body itself
	inTopLevel              // a property of the body
	inNested
	inConfig // anywhere in an extension's configuration
)

// view is a node as it is seen from one place.
type view struct {
	at    offset
	place place
}

// inner returns the view of a property's type.
func (v view) inner(at offset) view {
	v.at = at
	if v.place < inNested {
		v.place++
	}
	return v
}

func (c *Catalog) flags(v view, secure bool) (flags types.Flags) {
	switch {
	case c.dialect == strictDialect || v.place == inConfig:
	case c.dialect == graphDialect || v.place == inNested:
		flags = types.WarnOnMismatch | types.WarnOnProperties
	case v.place == inTopLevel:
		flags = types.WarnOnProperties
	}
	if secure {
		flags |= types.Secure
	}
	return flags
}

func (c *Catalog) resource(r release, version string, match types.Match) *types.Resource {
	resource := &types.Resource{
		Name:           types.ResourceName{Type: c.record(r.spelling), Version: version},
		Match:          match,
		Scopes:         r.readable | r.writable,
		ReadOnlyScopes: r.readable &^ r.writable,
		ReadOnly:       r.writable == 0,
		WriteOnly:      r.readable == 0 && c.dialect != azureDialect,
		Body:           c.body(view{r.body, inBody}, version),
		Extension:      c.extension,
	}
	if r.actions == 0 {
		return resource
	}
	for _, e := range c.node(r.actions).edges {
		ref := c.ref(view{e.target, inNested})
		if last := len(resource.Actions) - 1; e.flags&inputEdge != 0 && last >= 0 {
			resource.Actions[last].Input = ref
		} else {
			resource.Actions = append(resource.Actions, types.Action{Name: e.name, Output: ref})
		}
	}
	return resource
}

// body decodes a type that must be an Object or a Tagged.
func (c *Catalog) body(v view, version string) types.Type {
	n := c.node(v.at)
	if n.kind == taggedKind {
		return c.tagged(n, v, version)
	}
	return c.object(n, v, version)
}

// ref returns the one Ref to a view, so that types that are shared in the catalog are equal as pointers.
func (c *Catalog) ref(v view) types.Ref {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	lazy := c.decoded[v]
	if lazy == nil {
		lazy = types.Defer(func() types.Type { return c.decode(c.node(v.at), v) })
		c.decoded[v] = lazy
	}
	return lazy
}

func (c *Catalog) decode(n node, v view) types.Type {
	flags := c.flags(v, n.secure)
	switch {
	case n.kind == anyKind:
	case n.kind == nullKind:
		return types.Null
	case n.kind == boolKind:
		return &types.Bool{Flags: flags}
	case n.kind == intKind:
		return &types.Int{Flags: flags, Min: n.min, Max: n.max}
	case n.kind == stringKind:
		return &types.String{Flags: flags, MinLength: n.min, MaxLength: n.max, Pattern: n.text}
	case n.kind == literalKind:
		return &types.StringLiteral{Flags: flags, Value: n.text}
	case n.kind == arrayKind && len(n.edges) == 1:
		item := view{n.edges[0].target, max(v.place, inNested)}
		return &types.Array{Flags: c.flags(item, false), Item: c.ref(item)}
	case n.kind == unionKind:
		return c.union(n, v)
	case n.kind == objectKind:
		return c.object(n, v, "")
	case n.kind == taggedKind:
		return c.tagged(n, v, "")
	default:
		c.fail(errDamaged)
	}
	return types.Any
}

func (c *Catalog) union(n node, v view) types.Type {
	members := make([]types.Type, 0, len(n.edges))
	for _, e := range n.edges {
		v.at = e.target
		switch member := c.node(v.at); member.kind {
		case unionKind:
			c.fail(errDamaged)
		case objectKind, taggedKind:
			members = append(members, c.ref(v).Resolve())
		default:
			members = append(members, c.decode(member, v))
		}
	}
	result := types.UnionOf(members...)
	if union, ok := result.(*types.Union); ok {
		union.Flags = c.flags(v, false)
	}
	return result
}

func (c *Catalog) object(n node, v view, version string) *types.Object {
	if n.kind != objectKind {
		c.fail(errDamaged)
	}
	object := &types.Object{Flags: c.flags(v, n.secure), Name: n.text, Properties: make([]types.Property, 0, len(n.edges))}
	for _, e := range n.edges {
		property := types.Property{Name: e.name, Flags: c.propertyFlags(e.flags, v.place)}
		if e.doc != 0 {
			property.Describe(&c.docs, uint32(e.doc))
		}
		if e.flags&versionEdge != 0 && version != "" {
			property.Type = &types.StringLiteral{Flags: c.flags(v.inner(0), false), Value: version}
		} else {
			property.Type = c.ref(v.inner(e.target))
		}
		if e.flags&restEdge != 0 {
			object.Rest = &types.Property{Type: property.Type}
		} else {
			object.Properties = append(object.Properties, property)
		}
	}
	return object
}

func (c *Catalog) tagged(n node, v view, version string) *types.Tagged {
	tagged := &types.Tagged{Flags: c.flags(v, false), Name: n.text, Tag: n.detail}
	for _, e := range n.edges {
		if e.flags&variantEdge == 0 {
			continue
		}
		tagged.Variants = append(tagged.Variants, types.Variant{Tag: e.name, Body: types.Defer(func() types.Type {
			variant := c.node(e.target)
			variant.text = e.name
			own := variant.edges
			for _, base := range n.edges {
				if base.flags&variantEdge == 0 && !slices.ContainsFunc(own, func(e edge) bool { return strings.EqualFold(e.name, base.name) }) {
					variant.edges = append(variant.edges, base)
				}
			}
			return c.object(variant, v, version)
		})})
	}
	return tagged
}

func (c *Catalog) propertyFlags(published edgeFlags, owner place) (flags types.PropertyFlags) {
	set := func(on edgeFlags, add types.PropertyFlags) {
		if published&on == on {
			flags |= add
		}
	}
	set(requiredEdge, types.Required)
	set(readOnlyEdge, types.ReadOnly)
	set(writeOnlyEdge, types.WriteOnly)
	set(deployTimeEdge, types.DeployTimeConstant)
	if !flags.Has(types.Required | types.ReadOnly) {
		flags |= types.ImplicitNull
	}
	if c.dialect == azureDialect {
		return flags
	}
	set(identifierEdge, types.Identifier)
	if owner == inBody {
		set(identifierEdge, types.LoopVariant)
		set(identifierEdge|requiredEdge, types.System)
		set(deployTimeEdge|requiredEdge, types.ReadableAtStart)
	}
	return flags
}
