package armtypes

import (
	"slices"
	"strings"
	"sync"

	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// loader turns the schemas of one template into types.
type loader struct {
	template    ojson.Object
	definitions map[string]ojson.Value // by name in lower case
	allRequired bool                   // from language version 1.10 on, a property is required unless it is nullable
	azure       types.Provider         // nil to leave resource-derived types as the template declares them

	mutex sync.Mutex
	known map[*ojson.Member]*types.Lazy // by a node's first member, so that a type that recurs is a finite graph
}

func newLoader(template ojson.Object, azure types.Provider) *loader {
	version := ojson.StringAt(template, "languageVersion")
	definitions := ojson.ObjectAt(template, "definitions")
	l := &loader{
		template: template, azure: azure, definitions: make(map[string]ojson.Value, len(definitions)),
		allRequired: version != "" && version != "1.0" && !strings.HasPrefix(version, "1.9"),
		known:       map[*ojson.Member]*types.Lazy{},
	}
	for _, definition := range definitions {
		l.definitions[strings.ToLower(definition.Key)] = definition.Value
	}
	return l
}

func (l *loader) withoutCatalog() *loader {
	return &loader{template: l.template, definitions: l.definitions, allRequired: l.allRequired, known: map[*ojson.Member]*types.Lazy{}}
}

func (l *loader) typeOf(node ojson.Object) types.Type { return l.refTo(node).Resolve() }

func (l *loader) ref(value ojson.Value) types.Ref {
	node, _ := value.(ojson.Object)
	return l.refTo(node)
}

func (l *loader) refTo(node ojson.Object) types.Ref {
	if len(node) == 0 {
		return types.Any
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	lazy := l.known[&node[0]]
	if lazy == nil {
		lazy = types.Defer(func() types.Type { return l.convert(l.follow(node)) })
		l.known[&node[0]] = lazy
	}
	return lazy
}

// convert never resolves a ref, since that could lead back to the one being resolved.
func (l *loader) convert(s schema) types.Type {
	t := l.derived(s)
	if t == nil {
		t = l.declared(s)
	}
	if s.isNullable() {
		return types.Nullable(t)
	}
	return t
}

func (l *loader) declared(s schema) types.Type {
	var flags types.Flags
	if s.isSecure() {
		flags = types.Secure
	}
	name := s.typeName()
	if allowed := ojson.ArrayAt(s.get("allowedValues")); len(allowed) > 0 {
		if name == "array" && !slices.ContainsFunc(allowed, func(v ojson.Value) bool { return v.Kind() == ojson.ArrayKind }) {
			return &types.Array{Item: oneOf(allowed), MinLength: s.bound("minLength"), MaxLength: s.bound("maxLength")}
		}
		return types.NonNull(oneOf(allowed))
	}
	switch name {
	case "string", "securestring":
		return &types.String{Flags: flags, MinLength: s.bound("minLength"), MaxLength: s.bound("maxLength")}
	case "int":
		return &types.Int{Min: s.bound("minValue"), Max: s.bound("maxValue")}
	case "bool":
		return types.AnyBool
	case "array":
		return l.array(s)
	case "object", "secureobject":
		if s.get("discriminator") != nil {
			return l.tagged(s, flags)
		}
		return l.object(flags, s)
	}
	return types.Any
}

func oneOf(values ojson.Array) types.Type {
	members := make([]types.Type, len(values))
	for i, value := range values {
		members[i] = types.OfValue(value)
	}
	return types.UnionOf(members...)
}

func (l *loader) array(s schema) types.Type {
	prefix, isTuple := s.get("prefixItems").(ojson.Array)
	if !isTuple {
		return &types.Array{Item: l.ref(s.get("items")), MinLength: s.bound("minLength"), MaxLength: s.bound("maxLength")}
	}
	tuple := &types.Tuple{Items: make([]types.Ref, len(prefix))}
	for i, item := range prefix {
		tuple.Items[i] = l.ref(item)
	}
	return tuple
}

// object returns an object with the properties of all the schemas. An earlier one wins.
func (l *loader) object(flags types.Flags, schemas ...schema) *types.Object {
	object := &types.Object{Flags: flags}
	var rest ojson.Value
	described := false
	for _, s := range schemas {
		properties, listed := s.get("properties").(ojson.Object)
		described = described || listed
		required, own := ojson.ArrayAt(s.get("required")), object.Properties
		object.Properties = slices.Grow(own, len(properties))
		for _, member := range properties {
			if slices.ContainsFunc(own, func(p types.Property) bool { return p.Name == member.Key }) {
				continue
			}
			property := types.Property{Name: member.Key, Type: l.ref(member.Value)}
			if (l.allRequired || slices.Contains(required, ojson.Value(ojson.String(member.Key)))) && ojson.At(member.Value, "nullable") != ojson.Bool(true) {
				property.Flags = types.Required
			}
			object.Properties = append(object.Properties, property)
		}
		if rest == nil {
			rest = s.get("additionalProperties")
		}
	}
	switch {
	case rest == nil && described:
		object.Rest = &types.Property{Type: types.Any, Flags: types.Fallback}
	case rest != ojson.Bool(false):
		object.Rest = &types.Property{Type: l.ref(rest)}
	}
	return object
}

func (l *loader) tagged(s schema, flags types.Flags) types.Type {
	tagged := &types.Tagged{Flags: flags, Tag: ojson.StringAt(s.get("discriminator", "propertyName"))}
	for _, entry := range ojson.ObjectAt(s.get("discriminator", "mapping")) {
		tagged.Variants = append(tagged.Variants, types.Variant{Tag: entry.Key, Body: types.Defer(func() types.Type {
			variant := l.follow(ojson.ObjectAt(entry.Value))
			body, isDerived := l.derived(variant).(*types.Object)
			if isDerived {
				body = body.Clone()
			} else {
				body = l.object(flags, variant, s)
			}
			tag := types.Property{Name: tagged.Tag, Type: &types.StringLiteral{Value: entry.Key}, Flags: types.Required}
			body.Properties = append(slices.DeleteFunc(body.Properties, func(p types.Property) bool { return p.Name == tag.Name }), tag)
			return body
		})})
	}
	return tagged
}
