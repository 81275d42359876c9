package eval

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// conform checks a value against the schema of a parameter, an output or a function, and returns it with its secure
// parts behind mask. Messages never quote the value, and what only Azure knows passes.
func (e env) conform(v, schema ojson.Value, mask *Unknown) (ojson.Value, error) {
	if v == nil {
		v = ojson.Null{}
	}
	layers, err := e.layers(schema)
	if err != nil {
		return nil, err
	}
	secure, typed, nullable := false, false, false
	for _, layer := range layers {
		name := fold(ojson.StringAt(layer, "type"))
		secure, typed = secure || strings.HasPrefix(name, "secure"), typed || name != ""
		nullable = nullable || layer.GetFold("nullable") == ojson.Bool(true)
	}
	if v.Kind() == ojson.NullKind {
		if typed && !nullable {
			return nil, errors.New("a value is required")
		}
		return v, nil
	}
	for _, layer := range layers {
		if v, err = e.conformToLayer(v, layer, mask, secure); err != nil {
			return nil, err
		}
	}
	if secure && !e.transparent {
		if !e.handed {
			e.Tracer.note(v)
		}
		v = e.conceal(v, mask)
		if u, ok := v.(*Unknown); ok && e.handed && u.from != nil {
			u.handed = true
		}
	}
	return v, nil
}

// layers returns a schema and those that it refers to.
func (e env) layers(schema ojson.Value) ([]ojson.Object, error) {
	var layers []ojson.Object
	for {
		layer := ojson.ObjectAt(schema)
		if layer.Get("validate") != nil && slices.ContainsFunc(layers, func(outer ojson.Object) bool { return outer.Get("validate") != nil }) {
			layer = slices.Clone(layer).With("validate", ojson.Array{}) // ARM runs only the outermost
		}
		layers = append(layers, layer)
		ref := ojson.StringAt(schema, "$ref")
		if err := e.spend(stepCost); err != nil || ref == "" {
			return layers, err
		}
		if schema = e.resolve(ref); schema == nil || len(layers) > maxNesting {
			return nil, fmt.Errorf("the type %q cannot be resolved", ref)
		}
	}
}

func (f *frame) resolve(ref string) ojson.Value {
	path := ojson.Segments(strings.TrimPrefix(ref, "#/"))
	if len(path) > 1 && path[0] == "definitions" {
		return ojson.Follow(f.definitions[fold(path[1])], path[2:])
	}
	return ojson.Follow(f.result.Template, path)
}

func (e env) conformToLayer(v ojson.Value, layer ojson.Object, mask *Unknown, secure bool) (ojson.Value, error) {
	plain := actual(v)
	if isUnknown(plain) {
		if !e.transparent && !secure && e.hasSecureParts(layer, map[string]bool{}) {
			return e.conceal(v, mask), nil
		}
		return v, nil
	}
	if err := e.checkConstraints(plain, layer); err != nil {
		return nil, err
	}
	var err error
	switch shape := plain.(type) {
	case ojson.Object:
		plain, err = e.conformObject(shape, layer, mask)
	case ojson.Array:
		plain, err = e.conformArray(shape, layer, mask)
	}
	switch {
	case err != nil && (secure || isUnknown(v)):
		// The keys of a secure object are secret too.
		return nil, errors.New("the secure value does not have the declared type")
	case isUnknown(v):
		if _, concealed := e.reveal(plain); concealed {
			return e.conceal(v, mask), nil
		}
		return v, nil
	}
	return plain, err
}

// hasSecureParts is for a value whose shape is unknown, and which can therefore only be masked whole.
func (e env) hasSecureParts(schema ojson.Value, seen map[string]bool) bool {
	e.work++
	switch schema := schema.(type) {
	case ojson.Array:
		return slices.ContainsFunc(schema, func(item ojson.Value) bool { return e.hasSecureParts(item, seen) })
	case ojson.Object:
		if ref := ojson.StringAt(schema, "$ref"); ref != "" && !seen[ref] {
			if seen[ref] = true; e.hasSecureParts(e.resolve(ref), seen) {
				return true
			}
		}
		return strings.HasPrefix(fold(ojson.StringAt(schema, "type")), "secure") ||
			slices.ContainsFunc(schema, func(m ojson.Member) bool { return e.hasSecureParts(m.Value, seen) })
	}
	return false
}

var typeNames = [...]string{
	ojson.BoolKind: "bool", ojson.IntKind: "int", ojson.StringKind: "string", ojson.ArrayKind: "array", ojson.ObjectKind: "object",
}

func (e env) checkConstraints(v ojson.Value, layer ojson.Object) error {
	name := fold(ojson.StringAt(layer, "type"))
	if want := slices.Index(typeNames[:], strings.TrimPrefix(name, "secure")); want > 0 && v.Kind() != ojson.Kind(want) {
		return fmt.Errorf("the value must be of the type %s, and is %s", name, armfn.Describe(v))
	}
	if allowed := ojson.ArrayAt(layer, "allowedValues"); allowed != nil && !e.isAllowed(v, allowed) {
		return errors.New("the value is not one of those allowed")
	}
	measure, what := v, "Value"
	if length, err := armfn.Call("length", v); err == nil && v.Kind() != ojson.ObjectKind {
		measure, what = length, "Length"
	}
	if n, ok := measure.(ojson.Int); ok {
		if least, ok := layer.GetFold("min" + what).(ojson.Int); ok && n < least {
			return fmt.Errorf("the %s must be at least %d", fold(what), least)
		}
		if most, ok := layer.GetFold("max" + what).(ojson.Int); ok && n > most {
			return fmt.Errorf("the %s must be at most %d", fold(what), most)
		}
	}
	return e.checkValidators(v, ojson.ArrayAt(layer, "validate"))
}

// isAllowed also takes an array each of whose items is allowed.
func (e env) isAllowed(v ojson.Value, allowed ojson.Array) bool {
	e.work += len(allowed) / 4
	v, _ = e.reveal(v)
	if armfn.Known(v) != nil {
		return true
	}
	if slices.ContainsFunc(allowed, func(one ojson.Value) bool { return ojson.Equal(one, v) }) {
		return true
	}
	items, isList := v.(ojson.Array)
	return isList && !slices.ContainsFunc(items, func(item ojson.Value) bool { return !e.isAllowed(item, allowed) })
}

// checkValidators runs "validate": each lambda, with the message that may follow it.
func (e env) checkValidators(v ojson.Value, list ojson.Array) error {
	for i, item := range list {
		x, err := e.parse(ojson.StringAt(item))
		if err != nil || !isLambda(x) {
			continue
		}
		c, err := e.closure(x)
		if err != nil || len(c.names) != 1 {
			return errors.New("a validator is not a lambda with one parameter")
		}
		if valid, err := c.callRevealing([]ojson.Value{v}); err != nil || valid == ojson.Bool(false) {
			if i+1 < len(list) && !strings.HasPrefix(ojson.StringAt(list[i+1]), "[lambda") {
				return fmt.Errorf("the value fails its validator: %s", ojson.StringAt(list[i+1]))
			}
			return errors.New("the value fails its validator")
		}
	}
	return nil
}

func (e env) conformArray(list ojson.Array, layer ojson.Object, mask *Unknown) (ojson.Value, error) {
	prefix, rest := ojson.ArrayAt(layer, "prefixItems"), layer.GetFold("items")
	if len(list) < len(prefix) || rest == ojson.Bool(false) && len(list) > len(prefix) {
		return nil, fmt.Errorf("the array must have %d item(s), and has %d", len(prefix), len(list))
	}
	if prefix == nil && rest == nil {
		return list, nil
	}
	out := make(ojson.Array, len(list))
	for i, item := range list {
		schema := rest
		if i < len(prefix) {
			schema = prefix[i]
		}
		var err error
		if out[i], err = e.conform(item, schema, symbol(accessName, mask, ojson.Int(i))); err != nil {
			return nil, fmt.Errorf("item %d: %w", i, err)
		}
	}
	return out, nil
}

func (e env) conformObject(o, layer ojson.Object, mask *Unknown) (ojson.Value, error) {
	if union := ojson.ObjectAt(layer, "discriminator"); union != nil {
		return e.conformVariant(o, union, mask)
	}
	declared, others := ojson.ObjectAt(layer, "properties"), layer.GetFold("additionalProperties")
	if declared == nil && others == nil {
		return o, nil
	}
	schemas := byFoldedKey(declared)
	out := slices.Clone(o)
	for i, m := range o {
		schema, ok := schemas[fold(m.Key)]
		if delete(schemas, fold(m.Key)); !ok {
			schema = others
		}
		if schema == ojson.Bool(false) {
			return nil, fmt.Errorf("the property %q is not allowed", m.Key)
		}
		var err error
		if out[i].Value, err = e.conform(m.Value, schema, property(mask, m.Key)); err != nil {
			return nil, fmt.Errorf("property %q: %w", m.Key, err)
		}
	}
	for _, m := range declared {
		if _, missing := schemas[fold(m.Key)]; missing {
			if _, err := e.conform(nil, m.Value, mask); err != nil {
				return nil, fmt.Errorf("property %q: %w", m.Key, err)
			}
		}
	}
	return out, nil
}

func (e env) conformVariant(o, union ojson.Object, mask *Unknown) (ojson.Value, error) {
	key, mapping := ojson.StringAt(union, "propertyName"), ojson.ObjectAt(union, "mapping")
	tag := actual(o.GetFold(key))
	if isUnknown(tag) {
		if !e.transparent && e.hasSecureParts(mapping, map[string]bool{}) {
			return e.conceal(o, mask), nil
		}
		return o, nil
	}
	variant := mapping.GetFold(ojson.StringAt(tag))
	if variant == nil {
		return nil, fmt.Errorf("the property %q names none of the variants", key)
	}
	if e.calls++; e.calls > maxNesting {
		return nil, errors.New("the variants of the type refer to one another without end")
	}
	return e.conform(o, variant, mask)
}
