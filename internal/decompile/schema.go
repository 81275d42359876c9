package decompile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/armtypes"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/syntax/builder"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
)

func (u *unit) decorator(name string, args ...ast.Expr) ast.Expr {
	return scope{unit: u}.builtin(name, args...)
}

// description returns the decorator for the description in some metadata, if there is one.
func (u *unit) description(metadata ojson.Value) []ast.Expr {
	if text, isText := ojson.At(metadata, "description").(ojson.String); isText {
		return []ast.Expr{u.decorator("description", u.data(text))}
	}
	return nil
}

// typeOf writes a schema as a type and its decorators. Only a parameter can have @allowed. stem names what is hoisted.
func (u *unit) typeOf(schema ojson.Object, stem string, isParameter bool) (ast.Type, []ast.Expr) {
	if u.schemaDepth++; u.schemaDepth > maxDepth {
		u.exceed("a type nests deeper than the limit of %d", maxDepth)
	}
	defer func() { u.schemaDepth-- }()
	for _, m := range schema.Without("type", "$ref", "nullable", "allowedValues", "metadata", "minLength", "maxLength", "minValue", "maxValue",
		"items", "prefixItems", "properties", "additionalProperties", "discriminator") {
		u.flag("Bicep has no place for the type's %s: %s", m.Key, clip(ojson.Marshal(m.Value)))
	}
	metadata := ojson.ObjectAt(schema, "metadata")
	decorators := u.description(metadata)
	if decorators != nil {
		metadata = metadata.Without("description")
	}
	if metadata = metadata.Without(model.ExportKey, model.ImportedFromKey, model.DerivedTypeKey); len(metadata) > 0 {
		decorators = append(decorators, u.decorator("metadata", u.data(metadata)))
	}
	kind := strings.ToLower(ojson.StringAt(schema, "type"))
	if strings.HasPrefix(kind, "secure") {
		decorators = append(decorators, u.decorator("secure"))
	}
	for _, key := range [...]string{"minLength", "maxLength", "minValue", "maxValue"} {
		if limit := schema.GetFold(key); !ojson.IsNull(limit) {
			decorators = append(decorators, u.decorator(key, u.data(numeric(limit))))
		}
	}
	if schema.GetFold("additionalProperties") == ojson.Bool(false) {
		decorators = append(decorators, u.decorator("sealed"))
	}
	if tag := ojson.StringAt(schema, "discriminator", "propertyName"); tag != "" {
		decorators = append(decorators, u.decorator("discriminator", builder.Text(tag)))
	}
	var t ast.Type
	allowed := u.array(schema.GetFold("allowedValues"), "allowedValues")
	if len(allowed) > 0 && !isParameter {
		t = u.enumeration(allowed, kind)
	} else if t = u.shape(schema, strings.TrimPrefix(kind, "secure"), stem); len(allowed) > 0 {
		decorators = append(decorators, u.decorator("allowed", u.data(allowed)))
	}
	if u.isTrue(schema, "nullable") {
		t = &ast.NullableType{X: t}
	} else if schema.GetFold("nullable") != nil && (u.compiled || schema.GetFold("$ref") != nil) {
		t = &ast.NonNullType{X: t}
	}
	return t, decorators
}

// numeric reads a limit that is written in quotes, as ARM does.
func numeric(v ojson.Value) ojson.Value {
	if n, err := strconv.ParseInt(ojson.StringAt(v), 10, 64); err == nil {
		return ojson.Int(n)
	}
	return v
}

// bareType writes a schema for a place that takes no decorators. One that needs them becomes a named type.
func (u *unit) bareType(schema ojson.Object, stem string) ast.Type {
	t, decorators := u.typeOf(schema, stem, false)
	if len(decorators) == 0 {
		return t
	}
	name := u.names.claim("type", identifier(camelCase(stem+" type")))
	u.hoisted = append(u.hoisted, builder.Decorate(&ast.TypeDecl{Name: builder.Name(name), Type: t}, decorators...))
	return &ast.TypeName{Name: name}
}

func (u *unit) builtinType(name string) ast.Type {
	if u.names.taken[name] {
		return &ast.TypeSelect{X: &ast.TypeName{Name: "sys"}, Name: builder.Name(name)}
	}
	return &ast.TypeName{Name: name}
}

func (u *unit) shape(schema ojson.Object, kind, stem string) ast.Type {
	source, function := armtypes.Derivation(ojson.At(schema, "metadata", model.DerivedTypeKey))
	switch {
	case schema.GetFold("$ref") != nil:
		if len(schema.Without("items", "prefixItems", "properties", "additionalProperties", "discriminator")) < len(schema) {
			u.refuse("Bicep cannot add members to a named type")
		}
		d, path := u.referenced(schema)
		if d == nil {
			u.refuse("the type %s is not among the definitions", brief(ojson.StringAt(schema, "$ref")))
		}
		return u.partOf(&ast.TypeName{Name: d.name}, path)
	case function != "":
		name, pointer, _ := strings.Cut(source, "#")
		whole := &ast.GenericType{Name: builder.Name(function), Args: []ast.Type{&ast.LiteralType{Value: builder.Text(name)}}}
		if pointer == "" {
			return whole
		}
		return u.partOf(whole, ojson.Segments(pointer))
	case kind == "object":
		return u.objectType(schema, stem)
	case kind == "array":
		return u.arrayType(schema, stem)
	case kind == "" && schema.GetFold("type") == nil:
		return u.builtinType("any")
	case kind != "string" && kind != "int" && kind != "bool":
		u.refuse("%s is not a type", clip(ojson.Marshal(schema.GetFold("type"))))
	}
	return u.builtinType(kind)
}

// referenced returns the definition that a $ref leads into, or nil, and the rest of the way.
func (u *unit) referenced(schema ojson.Object) (*declaration, []string) {
	path := ojson.Segments(ojson.StringAt(schema, "$ref"))
	if len(path) < 3 || path[1] != "definitions" {
		return nil, nil
	}
	return u.types.find(path[2]), path[3:]
}

// behind follows $ref to a schema that is written out.
func (u *unit) behind(schema ojson.Object) ojson.Object {
	for range maxDepth {
		d, path := u.referenced(schema)
		if d == nil {
			break
		}
		schema = ojson.ObjectAt(ojson.Follow(d.json, path))
	}
	return schema
}

// isSecure reports whether a value of a type may hold a secret.
func (u *unit) isSecure(schema ojson.Object) bool {
	seen := map[*ojson.Member]bool{}
	var holds func(ojson.Value) bool
	holds = func(v ojson.Value) bool {
		schema := u.behind(ojson.ObjectAt(v))
		if len(schema) == 0 || seen[&schema[0]] {
			return false
		}
		seen[&schema[0]] = true
		u.spend(1)
		members := slices.Concat(ojson.ObjectAt(schema, "properties"), ojson.ObjectAt(schema, "discriminator", "mapping"))
		return isOneOf(ojson.StringAt(schema, "type"), "secureString", "secureObject") ||
			slices.ContainsFunc(members, func(m ojson.Member) bool { return holds(m.Value) }) ||
			slices.ContainsFunc(ojson.ArrayAt(schema, "prefixItems"), holds) || holds(schema.GetFold("items")) || holds(schema.GetFold("additionalProperties"))
	}
	return holds(schema)
}

func (u *unit) partOf(t ast.Type, path []string) ast.Type {
	if len(path) > maxDepth {
		u.exceed("a type nests deeper than the limit of %d", maxDepth)
	}
	for len(path) > 0 {
		taken := 1
		switch n, err := strconv.ParseUint(path[min(1, len(path)-1)], 10, 31); {
		case path[0] == "items":
			t = &ast.TypeItems{X: t}
		case path[0] == "additionalProperties":
			t = &ast.TypeValues{X: t}
		case path[0] == "properties" && len(path) > 1 && spelling.IsBareKey(path[1]):
			t, taken = &ast.TypeSelect{X: t, Name: builder.Name(path[1])}, 2
		case path[0] == "properties" && len(path) > 1:
			t, taken = &ast.TypeIndex{X: t, Key: builder.Text(path[1])}, 2
		case path[0] == "prefixItems" && err == nil:
			t, taken = &ast.TypeIndex{X: t, Key: builder.Int(int64(n))}, 2
		default:
			u.refuse("Bicep cannot name the part %s of a type", brief(strings.Join(path, "/")))
		}
		path = path[taken:]
	}
	return t
}

func (u *unit) typeField(key ast.Expr, schema ojson.Value, stem string) *ast.Field {
	t, decorators := u.typeOf(u.object(schema, "a type"), stem, false)
	f := &ast.Field{Key: key, Type: t}
	for _, x := range decorators {
		f.Decorators = append(f.Decorators, &ast.Decorator{X: x})
	}
	return f
}

func typeKey(name string) ast.Expr { return builder.Property(name, nil).(*ast.Property).Key }

func (u *unit) objectType(schema ojson.Object, stem string) ast.Type {
	if discriminator := ojson.ObjectAt(schema, "discriminator"); discriminator != nil {
		return u.taggedUnion(schema, ojson.StringAt(discriminator, "propertyName"), ojson.ObjectAt(discriminator, "mapping"))
	}
	rest := ojson.ObjectAt(schema, "additionalProperties")
	if schema.GetFold("properties") == nil && rest == nil && schema.GetFold("additionalProperties") != ojson.Bool(false) {
		return u.builtinType("object")
	}
	object := &ast.ObjectType{}
	for _, m := range u.object(schema.GetFold("properties"), "the properties of a type") {
		object.Fields = append(object.Fields, u.typeField(typeKey(m.Key), m.Value, m.Key))
	}
	if rest != nil {
		object.Fields = append(object.Fields, u.typeField(nil, rest, singular(stem)))
	}
	return object
}

func (u *unit) taggedUnion(schema ojson.Object, tag string, mapping ojson.Object) ast.Type {
	if len(mapping) == 0 || len(schema.Without("properties", "additionalProperties")) < len(schema) {
		u.refuse("a type with a discriminator needs variants in Bicep, and can have no properties of its own")
	}
	var variants []ast.Type
	for _, m := range mapping {
		variant, own := u.object(m.Value, "a variant"), ojson.Array{ojson.String(m.Key)}
		declared := ojson.ObjectAt(u.behind(variant), "properties", tag)
		if declared == nil && variant.GetFold("$ref") == nil {
			// Bicep finds a variant by the tag in it, where ARM has the key of the mapping.
			variant = variant.With("properties", ojson.ObjectAt(variant, "properties").With(tag, ojson.Object{ojson.Text("type", "string"), {Key: "allowedValues", Value: own}}))
		} else if !ojson.Equal(ojson.ArrayAt(u.behind(declared), "allowedValues"), own) && ojson.At(u.behind(variant), "metadata", model.DerivedTypeKey) == nil {
			u.refuse("Bicep needs the variant %s to declare exactly that value for its property %s", brief(m.Key), brief(tag))
		}
		variants = append(variants, u.bareType(variant, m.Key))
	}
	return union(variants)
}

func union(members []ast.Type) ast.Type {
	if len(members) == 1 {
		return members[0]
	}
	return &ast.UnionType{Members: members}
}

func (u *unit) arrayType(schema ojson.Object, stem string) ast.Type {
	items := schema.GetFold("items")
	if prefix := schema.GetFold("prefixItems"); prefix != nil || items == ojson.Bool(false) {
		if items != ojson.Bool(false) {
			u.refuse("Bicep has no type for an array with prefixItems and further items")
		}
		tuple := &ast.TupleType{}
		for _, item := range u.array(prefix, "prefixItems") {
			tuple.Items = append(tuple.Items, u.typeField(nil, item, singular(stem)))
		}
		return tuple
	}
	if item, isSchema := items.(ojson.Object); isSchema {
		return &ast.ArrayType{Item: u.bareType(item, singular(stem))}
	}
	return u.builtinType("array")
}

// enumeration writes allowed values as a type. Those of an array are its items, unless they are arrays themselves.
func (u *unit) enumeration(allowed ojson.Array, kind string) ast.Type {
	members := make([]ast.Type, len(allowed))
	for i, v := range allowed {
		members[i] = u.literalType(v, 0)
	}
	if kind == "array" && slices.ContainsFunc(allowed, func(v ojson.Value) bool { return v.Kind() != ojson.ArrayKind }) {
		return &ast.ArrayType{Item: union(members)}
	}
	return union(members)
}

func (u *unit) literalType(v ojson.Value, depth int) ast.Type {
	if depth > maxDepth {
		u.exceed("a type nests deeper than the limit of %d", maxDepth)
	}
	switch v := v.(type) {
	case ojson.Array:
		tuple := &ast.TupleType{}
		for _, item := range v {
			tuple.Items = append(tuple.Items, &ast.Field{Type: u.literalType(item, depth+1)})
		}
		return tuple
	case ojson.Object:
		object := &ast.ObjectType{}
		for _, m := range v {
			object.Fields = append(object.Fields, &ast.Field{Key: typeKey(armexpr.Unescape(m.Key)), Type: u.literalType(m.Value, depth+1)})
		}
		return object
	case ojson.Number:
		u.refuse("Bicep has no type for the number %s", v)
	}
	return &ast.LiteralType{Value: u.data(v)}
}
