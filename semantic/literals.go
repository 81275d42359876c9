package semantic

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// objectBuilder collects the properties of an object literal, where a later one replaces an earlier one.
type objectBuilder struct {
	properties []types.Property
	index      map[string]int // once there are too many to scan
	rest       []types.Type
}

const scannedProperties = 16

func (b *objectBuilder) find(name string) int {
	if at, ok := b.index[name]; ok {
		return at
	}
	scanned := b.properties[:min(len(b.properties), scannedProperties)]
	return slices.IndexFunc(scanned, func(p types.Property) bool { return p.Name == name })
}

// set reports whether the name is new.
func (b *objectBuilder) set(property types.Property) bool {
	if at := b.find(property.Name); at >= 0 {
		b.properties[at] = property
		return false
	}
	if len(b.properties) == scannedProperties {
		b.index = map[string]int{}
	}
	if b.index != nil {
		b.index[property.Name] = len(b.properties)
	}
	b.properties = append(b.properties, property)
	return true
}

func (b *objectBuilder) spread(t types.Type) {
	object, ok := t.(*types.Object)
	if !ok {
		b.rest = append(b.rest, types.Any)
		return
	}
	if len(object.Properties) > types.MostCopied {
		// Any of its properties may replace one that came before.
		*b = objectBuilder{rest: []types.Type{types.Any}}
		return
	}
	for _, property := range object.Properties {
		b.set(property)
	}
	if object.Rest != nil {
		b.rest = append(b.rest, object.Rest.Type.Resolve())
	}
}

func (c *checker) object(x *ast.Object) types.Type {
	builder := objectBuilder{properties: make([]types.Property, 0, len(x.Members))}
	failed, repeats := false, false
	for _, member := range x.Members {
		switch member := member.(type) {
		case *ast.Property:
			t := c.expr(member.Value)
			failed = failed || t == types.Error
			if name, named := ast.KeyName(member.Key); named {
				repeats = !builder.set(types.Property{Name: name, Type: t, Flags: types.Required}) || repeats
			} else if key, interpolated := member.Key.(*ast.String); interpolated {
				failed = c.expr(key) == types.Error || failed
				builder.rest = append(builder.rest, t)
			}
		case *ast.Spread:
			t := c.spread(member, types.AnyObject)
			failed = failed || t == types.Error
			builder.spread(t)
		}
	}
	if (repeats || builder.rest != nil) && c.reportRepeatedKeys(x) || failed {
		return types.Error
	}
	object := &types.Object{Properties: builder.properties}
	if builder.rest != nil {
		object.Rest = &types.Property{Type: types.Bounded(types.UnionOf(builder.rest...))}
	}
	return object
}

// reportRepeatedKeys reports whether there are any. Replacing a property that was spread is no mistake.
func (c *checker) reportRepeatedKeys(x *ast.Object) bool {
	keys := map[string][]ast.Expr{}
	found := false
	for _, member := range x.Members {
		if property, ok := member.(*ast.Property); ok {
			if name, named := ast.KeyName(property.Key); named {
				keys[name] = append(keys[name], property.Key)
				if len(keys[name]) == 2 {
					c.report(messages.DuplicateProperty, keys[name][0], name)
				}
				if len(keys[name]) > 1 {
					c.report(messages.DuplicateProperty, property.Key, name)
					found = true
				}
			}
		}
	}
	return found
}

func (c *checker) spread(x *ast.Spread, want types.Type) types.Type {
	if t := c.expr(x); types.Assignable(t, want) {
		return t
	}
	return c.fail(messages.SpreadMismatch, x, types.Name(want))
}

func (c *checker) array(x *ast.Array) types.Type {
	items := make([]types.Ref, 0, len(x.Items))
	var repeated []types.Type
	failed := false
	for _, item := range x.Items {
		spread, ok := item.(*ast.Spread)
		if !ok {
			items = append(items, c.expr(item))
			failed = failed || c.expr(item) == types.Error
			continue
		}
		t := c.spread(spread, types.AnyArray)
		failed = failed || t == types.Error
		if tuple, ok := t.(*types.Tuple); ok && len(items)+len(tuple.Items) <= types.MostCopied {
			items = append(items, tuple.Items...)
		} else if types.IsArray(t) {
			repeated = append(repeated, types.ItemOf(t))
		} else {
			repeated = append(repeated, types.Any)
		}
	}
	tuple := &types.Tuple{Items: items}
	switch {
	case failed:
		return types.Error
	case repeated != nil:
		return &types.Array{Item: types.Bounded(types.UnionOf(append(repeated, types.ItemOf(tuple))...))}
	}
	return tuple
}
