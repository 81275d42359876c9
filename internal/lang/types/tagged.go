package types

import "slices"

// Variant returns the body for a tag, or nil.
func (t *Tagged) Variant(tag string) *Object {
	t.indexOnce.Do(func() {
		t.index = make(map[string]Ref, len(t.Variants))
		for _, variant := range slices.Backward(t.Variants) {
			t.index[variant.Tag] = variant.Body
		}
	})
	if ref := t.index[tag]; ref != nil {
		body, _ := ref.Resolve().(*Object)
		return body
	}
	return nil
}

// Shared returns a property as it is read without knowing the variant, or nil if none has it. Where only some do, it
// may be null and is a Fallback.
func (t *Tagged) Shared(name string) *Property {
	if known, ok := t.shared.Load(name); ok {
		return known.(*Property)
	}
	var found []Type
	shared := &Property{Name: name}
	variants := Bodies(t)
	for _, variant := range variants {
		if property := variant.PropertyOrRest(name); property != nil {
			found, shared.Flags = append(found, property.Type.Resolve()), shared.Flags|property.Flags
			if shared.docs == nil {
				shared.Describe(property.docs, property.docAt)
			}
		}
	}
	if found == nil {
		return nil
	}
	if len(found) < len(variants) {
		found, shared.Flags = append(found, Null), shared.Flags|Fallback
	}
	shared.Type = Simplify(found...)
	known, _ := t.shared.LoadOrStore(name, shared)
	return known.(*Property)
}

// Tags returns the union of the tags.
func (t *Tagged) Tags() Type {
	tags := make([]Type, len(t.Variants))
	for i, variant := range t.Variants {
		tags[i] = &StringLiteral{Value: variant.Tag}
	}
	return UnionOf(tags...)
}

// Bodies returns the variants of a Tagged union, an Object alone, and nothing for other types.
func Bodies(t Type) []*Object {
	switch t := t.(type) {
	case *Object:
		return []*Object{t}
	case *Tagged:
		bodies := make([]*Object, 0, len(t.Variants))
		for _, variant := range t.Variants {
			if body, ok := variant.Body.Resolve().(*Object); ok {
				bodies = append(bodies, body)
			}
		}
		return bodies
	}
	return nil
}

// Tag returns the literal that a required property holds, by which a union can tell the object from others, or nil.
func (o *Object) Tag(name string) *StringLiteral {
	property := o.Property(name)
	if property == nil || !property.Flags.Has(Required) {
		return nil
	}
	literal, _ := property.Type.Resolve().(*StringLiteral)
	return literal
}
