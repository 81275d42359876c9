package request

import (
	"cmp"
	"slices"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// exposedSecrets returns the parameters for which the payload holds a secure value, given or as the default.
func (p *payload) exposedSecrets() []string {
	var names []string
	for _, parameter := range p.file.Parameters {
		exposes := func(value ojson.Value) bool {
			return parameter.Secure && !isEmpty(value) || holdsSecret(value, []types.Type{parameter.Type})
		}
		fallback := ojson.At(p.template, "parameters", parameter.Name, "defaultValue")
		if armexpr.IsExpression(ojson.StringAt(fallback)) {
			fallback = nil // such as newGuid()
		}
		if exposes(ojson.At(p.parameters.GetFold(parameter.Name), "value")) || exposes(fallback) {
			names = append(names, parameter.Name)
		}
	}
	return names
}

func isEmpty(value ojson.Value) bool {
	return ojson.IsNull(value) || value == ojson.String("") || ojson.Equal(value, ojson.Object{})
}

// holdsSecret reports whether a value has anything at a place that its type, or any member of it, marks as secure.
// It takes all the types that the value may have at once, so that each part of it is visited once.
func holdsSecret(value ojson.Value, candidates []types.Type) bool {
	if isEmpty(value) || len(candidates) == 0 {
		return false
	}
	var members []types.Type
	for _, t := range candidates {
		if t.Has(types.Secure) {
			return true
		}
		for _, member := range types.Members(t) {
			if member.Has(types.Secure) {
				return true
			}
			if (types.IsObject(member) || types.IsArray(member)) && !slices.Contains(members, member) {
				members = append(members, member)
			}
		}
	}
	switch value := value.(type) {
	case ojson.Object:
		return slices.ContainsFunc(value, func(m ojson.Member) bool { return holdsSecret(m.Value, propertyTypes(members, m.Key)) })
	case ojson.Array:
		for i, item := range value {
			if holdsSecret(item, itemTypes(members, i)) {
				return true
			}
		}
	}
	return false
}

func propertyTypes(members []types.Type, key string) (found []types.Type) {
	for _, member := range members {
		for _, body := range types.Bodies(member) {
			if property := cmp.Or(body.PropertyIgnoringCase(key), body.Rest); property != nil {
				found = append(found, property.Type.Resolve())
			}
		}
	}
	return found
}

func itemTypes(members []types.Type, index int) (found []types.Type) {
	for _, member := range members {
		switch member := member.(type) {
		case *types.Array:
			found = append(found, member.Item.Resolve())
		case *types.Tuple:
			if index < len(member.Items) {
				found = append(found, member.Items[index].Resolve())
			}
		}
	}
	return found
}
