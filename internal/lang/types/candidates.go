package types

import (
	"cmp"
	"slices"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// Candidates are all the types that a JSON value may have. Following them at once visits each part of the value once.
type Candidates []Type

// With returns the candidates and the members of t.
func (c Candidates) With(t Type) Candidates {
	for _, member := range append([]Type{t}, Members(t)...) {
		if (member.Has(Secure) || IsObject(member) || IsArray(member)) && !slices.Contains(c, member) {
			c = append(slices.Clip(c), member)
		}
	}
	return c
}

// Secure reports whether any calls the value a secret.
func (c Candidates) Secure() bool {
	return slices.ContainsFunc(c, func(t Type) bool { return t.Has(Secure) })
}

// Property returns the candidates for a property of an object. Of a tagged union, only the variant that it names counts.
func (c Candidates) Property(of ojson.Object, key string) (found Candidates) {
	for _, t := range c {
		var bodies []*Object
		if tagged, ok := t.(*Tagged); ok {
			if variant := tagged.Variant(ojson.StringAt(of, tagged.Tag)); variant != nil {
				bodies = []*Object{variant}
			}
		}
		if bodies == nil {
			bodies = Bodies(t)
		}
		for _, body := range bodies {
			if property := cmp.Or(body.PropertyIgnoringCase(key), body.Rest); property != nil {
				found = found.With(property.Type.Resolve())
			}
		}
	}
	return found
}

// Item returns the candidates for an item of an array.
func (c Candidates) Item(index int) (found Candidates) {
	for _, t := range c {
		switch t := t.(type) {
		case *Array:
			found = found.With(t.Item.Resolve())
		case *Tuple:
			if index < len(t.Items) {
				found = found.With(t.Items[index].Resolve())
			}
		}
	}
	return found
}

// MapSecrets returns a value in which each part that a candidate calls a secret is replaced.
func (c Candidates) MapSecrets(v ojson.Value, replace func(ojson.Value) ojson.Value) ojson.Value {
	switch {
	case len(c) == 0 || v == nil:
		return v
	case c.Secure():
		return replace(v)
	}
	switch v := v.(type) {
	case ojson.Object:
		out := slices.Clone(v)
		for i, m := range v {
			out[i].Value = c.Property(v, m.Key).MapSecrets(m.Value, replace)
		}
		return out
	case ojson.Array:
		out := slices.Clone(v)
		for i, item := range v {
			out[i] = c.Item(i).MapSecrets(item, replace)
		}
		return out
	}
	return v
}
