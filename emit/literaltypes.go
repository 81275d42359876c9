package emit

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// ARM takes the allowed values and the property names of a type as they are written, so they must not be escaped. But
// wherever the template is nested, it also refuses text there that looks like an expression and is none. Such text
// cannot stand in a type at all: the type is widened, and a variable checks the parameter instead.

// settleTypes puts every type of the template in a form that ARM takes.
func (u *unit) settleTypes(s *sections) {
	for _, section := range []*value{s.definitions, s.parameters, s.outputs} {
		u.settleEach(section)
	}
	for _, members := range s.namespaces {
		for member := range slices.Chunk(members.Items, 2) {
			u.settleEach(member[1].Get("parameters"))
			u.settle(member[1].Get("output"))
		}
	}
	if !u.allowsBracketed && !u.widened {
		return
	}
	samples, made := u.Object(0), map[types.Type]*value{}
	for _, symbol := range u.file.Symbols {
		if symbol.Kind != model.Param {
			continue
		}
		u.add(samples, symbol.Name, u.sampleOf(symbol.Type, made))
		if fits := u.fits(u.Call("parameters", u.Str(symbol.Name)), symbol.Type, nil); fits != nil {
			refusal := u.Call("fail", u.Str("The value of the parameter '"+symbol.Name+"' is not one that its type allows."))
			u.add(s.variables, "$allowed#"+symbol.Name, u.Call("if", fits, armexpr.True, refusal))
		}
	}
	u.text.Given = u.text.ShapeOf(samples)
}

// settleEach settles the items of an array, or the members of an object.
func (b *builder) settleEach(schemas *value) {
	if schemas != nil {
		for _, schema := range schemas.Items {
			b.settle(schema)
		}
	}
}

func (b *builder) settle(schema *value) {
	if schema == nil || schema.Kind != armexpr.Object {
		return
	}
	if allowed := schema.Get("allowedValues"); allowed != nil && allowed.Contains(isEscaped) {
		b.allowsBracketed = true
		if allowed.Contains(looksLikeExpression) {
			b.widen(schema, "allowedValues")
		} else {
			b.set(schema, "allowedValues", b.Substitute(allowed, b.unescaped))
		}
	}
	if properties := schema.Get("properties"); b.settleNamed(properties) {
		b.widen(schema, "additionalProperties")
	}
	if b.settleNamed(schema.Get("discriminator").Get("mapping")) {
		b.widen(schema, "discriminator")
	}
	b.settle(schema.Get("items"))
	b.settle(schema.Get("additionalProperties"))
	b.settleEach(schema.Get("prefixItems"))
}

// settleNamed settles properties or variants, and reports whether any had to go for its name.
func (b *builder) settleNamed(members *value) (dropped bool) {
	if members == nil {
		return false
	}
	for i := len(members.Items) - 2; i >= 0; i -= 2 {
		if key := members.Items[i]; looksLikeExpression(key) {
			members.Items, dropped = slices.Delete(members.Items, i, i+2), true
		} else if isEscaped(key) {
			members.Items[i], b.allowsBracketed = b.unescaped(key), true
		}
	}
	b.settleEach(members)
	return dropped
}

func (b *builder) widen(schema *value, key string) {
	if at := schema.Find(key); at >= 0 {
		schema.Items = slices.Delete(schema.Items, at-1, at+1)
	}
	b.widened = true
}

func isBracketed(v *value) bool { return v.Kind == armexpr.String && armexpr.IsBracketed(v.Text) }

// isEscaped reports whether a value is text that is written in another way, at least as a key.
func isEscaped(v *value) bool {
	return isBracketed(v) || v.Kind == armexpr.String && strings.EqualFold(v.Text, "copy")
}

func looksLikeExpression(v *value) bool {
	return v.Kind == armexpr.String && armexpr.IsExpression(v.Text)
}

func (b *builder) unescaped(v *value) *value {
	if v.Kind != armexpr.String {
		return nil
	}
	return b.verbatim(v.Text)
}

// fits returns the test that a value passes the parts of its type that were widened, or nil if there are none. A type
// that recurs is followed once.
func (b *builder) fits(v *value, t types.Type, above []types.Type) *value {
	if slices.Contains(above, t) {
		return nil
	}
	b.spend()
	above = append(above, t)
	tests := b.Call("and")
	require := func(test *value) {
		if test != nil {
			b.Push(tests, test)
		}
	}
	switch allowed := b.literalsOf(types.NonNull(t)); whole := types.NonNull(t).(type) {
	case *types.Tagged:
		for _, variant := range whole.Variants {
			if test := b.fits(v, variant.Body.Resolve(), above); test != nil {
				require(b.Call("or", b.Call("not", b.Call("equals", b.Member(v, whole.Tag), b.Str(variant.Tag))), test))
			}
		}
		tags := b.Array(len(whole.Variants))
		for _, variant := range whole.Variants {
			b.Push(tags, b.Str(variant.Tag))
		}
		if tags.Contains(looksLikeExpression) {
			require(b.Call("contains", tags, b.Member(v, whole.Tag)))
		}
	case *types.Array:
		require(b.allFit(v, "", whole.Item.Resolve(), above))
	case *types.Tuple:
		for i, item := range whole.Items {
			require(b.fits(b.Index(v, b.Int(int64(i))), item.Resolve(), above))
		}
	case *types.Object:
		for _, property := range whole.Properties {
			if armexpr.IsExpression(property.Name) && !types.IsNullable(property.Type.Resolve()) {
				require(b.Call("contains", v, b.Str(property.Name)))
			}
			require(b.fits(b.Call("tryGet", v, b.Str(property.Name)), property.Type.Resolve(), above))
		}
		if whole.Rest != nil && len(whole.Properties) == 0 {
			require(b.allFit(b.Call("items", v), "value", whole.Rest.Type.Resolve(), above))
		}
	default:
		if allowed != nil && allowed.Contains(looksLikeExpression) {
			require(b.Call("contains", allowed, v))
		}
	}
	switch len(tests.Items) {
	case 0:
		return nil
	case 1:
		tests = tests.Items[0]
	}
	if types.IsNullable(t) {
		return b.Call("if", b.Call("equals", v, armexpr.NullValue), armexpr.True, tests)
	}
	return tests
}

// allFit is fits for each item of an array, or for one property of each.
func (b *builder) allFit(items *value, property string, t types.Type, above []types.Type) *value {
	name := b.Str(strings.Repeat("$", len(above)))
	item := b.Call("lambdaVariables", name)
	if property != "" {
		item = b.Member(item, property)
	}
	test := b.fits(item, t, above)
	if test == nil {
		return nil
	}
	return b.Call("empty", b.Call("filter", items, b.Call("lambda", name, b.Call("not", test))))
}

// literalsOf returns all values of a type as an array, or nil if it is no union of literals.
func (b *builder) literalsOf(t types.Type) *value {
	values := b.Array(0)
	for _, member := range types.Members(t) {
		literal, isLiteral := types.ValueOf(member)
		if !isLiteral {
			return nil
		}
		b.Push(values, b.Constant(literal))
	}
	return values
}

// sampleOf returns an expression that has each text of a type where a value of that type may have it.
func (b *builder) sampleOf(t types.Type, made map[types.Type]*value) *value {
	if made[t] != nil {
		return made[t]
	}
	made[t] = armexpr.NullValue // where it recurs
	sample := b.Call("coalesce")
	switch t := t.(type) {
	case *types.StringLiteral:
		sample = b.Str(t.Value)
	case *types.Union:
		for _, member := range t.Members {
			b.Push(sample, b.sampleOf(member, made))
		}
	case *types.Tagged:
		for _, variant := range t.Variants {
			b.Push(sample, b.sampleOf(variant.Body.Resolve(), made))
		}
	case *types.Array:
		sample = b.Push(b.Array(1), b.sampleOf(t.Item.Resolve(), made))
	case *types.Tuple:
		sample = b.Array(len(t.Items))
		for _, item := range t.Items {
			b.Push(sample, b.sampleOf(item.Resolve(), made))
		}
	case *types.Object:
		sample = b.Object(len(t.Properties) + 1)
		for _, property := range t.Properties {
			b.Push(sample, b.Str(property.Name), b.sampleOf(property.Type.Resolve(), made))
		}
		if t.Rest != nil {
			b.Push(sample, armexpr.NullValue, b.sampleOf(t.Rest.Type.Resolve(), made))
		}
	}
	made[t] = sample
	return sample
}
