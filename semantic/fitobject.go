package semantic

import (
	"cmp"
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/types"
)

func (f fitting) fitObject(v value, want *types.Object) {
	got, ok := v.t.(*types.Object)
	literal, _ := v.x.(*ast.Object)
	if !ok || want == types.AnyObject || literal != nil && f.damaged(literal) {
		return
	}
	if got.Rest == nil {
		f.requireProperties(v, got, want)
	}
	written := writtenProperties{object: literal}
	for i := range got.Properties {
		given := &got.Properties[i]
		part, key := v.part(nil), v.at
		if property := written.find(given.Name, i); property != nil && f.TypeOf(property.Value) == given.Type {
			part, key = spelled(property.Value, nil), property.Key
		}
		declared := want.Property(given.Name)
		switch {
		case declared != nil && declared.Flags.Has(types.ReadOnly):
			f.refuseReadOnly(literal, key, given, declared, want)
		case declared != nil:
			if declared.Flags.Has(types.Fallback) && (given.Name != "asserts" || !f.Config.Features.Assertions) {
				f.add(messages.UndeclaredProperty.At(f.where(key), given.Name))
			}
			f.fitProperty(part, given, declared, f.resource && !declared.Flags.Has(types.System))
		case want.Rest == nil || literal != nil && want.Rest.Flags.Has(types.Fallback):
			f.refuseKey(key, given.Name, got, want)
		default:
			f.fitProperty(part, given, want.Rest, false)
		}
	}
	for i := 0; literal != nil && i < len(literal.Members) && (want.Rest == nil || want.Rest.Flags.Has(types.Fallback)); i++ {
		if property, ok := literal.Members[i].(*ast.Property); ok {
			if _, named := ast.KeyName(property.Key); !named {
				f.add(lenient(messages.InterpolatedKey.At(f.where(property.Key), types.Name(want)), toleratesKeys(want)))
			}
		}
	}
}

// writtenProperties finds the text of an object's properties, which mostly stand in the order of its type's.
type writtenProperties struct {
	object *ast.Object
	byName map[string]*ast.Property
}

func (w *writtenProperties) find(name string, guess int) *ast.Property {
	if w.object == nil {
		return nil
	}
	if guess < len(w.object.Members) {
		if property, ok := w.object.Members[guess].(*ast.Property); ok {
			if key, _ := ast.KeyName(property.Key); key == name {
				return property
			}
		}
	}
	if w.byName == nil {
		w.byName = map[string]*ast.Property{}
		for _, member := range w.object.Members {
			if property, ok := member.(*ast.Property); ok {
				key, _ := ast.KeyName(property.Key)
				w.byName[key] = property
			}
		}
	}
	return w.byName[name]
}

func (f fitting) fitProperty(part value, given, declared *types.Property, warn bool) {
	want := declared.Type.Resolve()
	if want == types.Any && !declared.Flags.Has(types.NoAny) {
		return
	}
	part.t = given.Type.Resolve()
	optional := declared.Flags.Has(types.ImplicitNull) && !declared.Flags.Has(types.Required)
	f.as(role{
		kind: asProperty, name: given.Name, warn: warn, noAny: declared.Flags.Has(types.NoAny),
		nullable: optional || f.patch && !declared.Flags.Has(types.System),
	}).fit(part, want)
}

func (f fitting) requireProperties(v value, got, want *types.Object) {
	var missing []string
	onlyProviders := true
	for i := range want.Properties {
		property := &want.Properties[i]
		if property.Flags&(types.Required|types.ReadOnly) != types.Required || got.Property(property.Name) != nil ||
			f.patch && !property.Flags.Has(types.System|types.Identifier) || types.Assignable(types.Null, property.Type.Resolve()) {
			continue
		}
		missing, onlyProviders = append(missing, property.Name), onlyProviders && !property.Flags.Has(types.System)
	}
	if missing == nil {
		return
	}
	slices.Sort(missing)
	at, kind := f.ownerOf(v.at)
	d := messages.MissingProperties.At(f.where(at), kind, messages.List(missing))
	if kind == "arm" && f.resource {
		d.Hint = "Each arm is a whole declaration: add them, or write existing before an arm that only reads."
	}
	if literal, ok := v.x.(*ast.Object); ok && f.origin == nil {
		d = f.offerProperties(d, literal, missing)
	}
	f.add(lenient(d, f.resource && onlyProviders || want.Has(types.WarnOnProperties)))
}

// ownerOf returns the name under which an object stands, and what kind of thing it is.
func (c *checker) ownerOf(object ast.Node) (ast.Node, string) {
	switch parent := c.Parent(object).(type) {
	case *ast.Property:
		return parent.Key, "object"
	case *ast.For, *ast.If:
		return c.ownerOf(parent)
	case *ast.Arm:
		if len(c.Parent(parent).(*ast.If).Arms) > 1 {
			return object, "arm"
		}
		return c.ownerOf(parent)
	case *ast.Resource:
		return parent.Name, "resource"
	case *ast.Module:
		return parent.Name, "module"
	case *ast.Output:
		return parent.Name, "output"
	case *ast.Var:
		return parent.Name, "variable"
	case *ast.Assignment:
		return parent.Name, "parameter"
	}
	return object, "object"
}

func (f fitting) refuseReadOnly(literal *ast.Object, key ast.Node, given, declared *types.Property, want *types.Object) {
	switch {
	case literal != nil && literal == f.existingBody:
		f.add(messages.PropertyOfExisting.At(f.where(key), given.Name))
	case !given.Flags.Has(types.ReadOnly):
		warn := f.resource && !declared.Flags.Has(types.System) || want.Has(types.WarnOnProperties)
		f.add(lenient(messages.ReadOnlyProperty.At(f.where(key), given.Name), warn))
	}
}

func toleratesKeys(t *types.Object) bool { return t.Rest != nil || t.Has(types.WarnOnProperties) }

func (f fitting) refuseKey(key ast.Node, name string, got, want *types.Object) {
	var unused []string
	for _, property := range browse(f.checker, want.Properties) {
		if !property.Flags.Has(types.ReadOnly|types.Fallback) && got.Property(property.Name) == nil {
			unused = append(unused, property.Name)
		}
	}
	slices.Sort(unused)
	d := messages.UnknownKey.At(f.where(key), types.Name(want), name)
	switch suggestion := messages.Closest(name, slices.Values(unused)); {
	case suggestion != "" && f.origin == nil:
		d = messages.Respell(messages.MisspelledKey.At(key.Span(), types.Name(want), name), key, name, suggestion)
	case suggestion != "":
		d = messages.Suggest(d, suggestion)
	case unused != nil:
		d.Hint = "It also takes " + messages.List(unused) + "."
	}
	f.add(lenient(d, toleratesKeys(want)))
}

func (f fitting) fitTagged(v value, want *types.Tagged) {
	got, ok := v.t.(*types.Object)
	literal, _ := v.x.(*ast.Object)
	if !ok || literal != nil && f.damaged(literal) {
		return
	}
	given := got.Property(want.Tag)
	if given == nil {
		if !f.patch && (got.Rest == nil || got.Rest.Flags.Has(types.Fallback)) {
			f.requireTag(v, got, want)
		}
		return
	}
	tag := v.part(given.Type.Resolve())
	if written := literal.Value(want.Tag); written != nil {
		tag.at = written
	}
	text, known := tag.t.(*types.StringLiteral)
	switch {
	case tag.t == types.Any || tag.t == types.Error:
	case known && want.Variant(text.Value) != nil:
		f.fitObject(v, want.Variant(text.Value))
	case want.Has(types.Loose) && types.Assignable(tag.t, types.AnyString):
	case !known && types.Assignable(tag.t, want.Tags()):
		f.add(messages.UnknownVariant.At(f.where(tag.at), want.Tag))
	default:
		warn := f.resource && (known || want.Tag != "name") || want.Has(types.WarnOnProperties)
		f.as(role{kind: asProperty, name: want.Tag, warn: warn}).mismatch(tag, want.Tags())
	}
}

func (f fitting) requireTag(v value, got *types.Object, want *types.Tagged) {
	warn := want.Has(types.WarnOnProperties)
	f.add(lenient(messages.MissingVariantTag.At(f.where(v.at), want.Tag, types.Name(want.Tags())), warn || got.Rest != nil))
	misspelled := closest(f.checker, want.Tag, got.Properties, func(p types.Property) string { return p.Name })
	if literal, _ := v.x.(*ast.Object); literal.Property(misspelled) != nil {
		key := cmp.Or[ast.Node](f.origin, literal.Property(misspelled).Key)
		f.add(lenient(messages.Respell(messages.MisspelledKey.At(key.Span(), types.Name(want), misspelled), key, misspelled, want.Tag), warn))
	}
}
