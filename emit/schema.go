package emit

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// schema returns a type expression as ARM declares types. The result is a new object that the caller may add to.
func (u *unit) schema(t ast.Type) *value {
	switch t := t.(type) {
	case *ast.ParenType:
		return u.schema(t.X)
	case *ast.NullableType:
		return u.withNullable(u.schema(t.X), true)
	case *ast.NonNullType:
		return u.withNullable(u.schema(t.X), false)
	case *ast.LiteralType, *ast.UnionType:
		if tagged, isTagged := u.file.TypeOf(t).(*types.Tagged); isTagged {
			mapping := u.Object(len(tagged.Variants))
			u.addVariants(mapping, tagged.Tag, t)
			return u.discriminated(tagged.Tag, mapping)
		}
		return u.enumeration(u.literals(t))
	case *ast.ResourceType:
		return u.resourceSchema(u.file.TypeOf(t))
	case *ast.ArrayType:
		if allowed := u.literalItems(t.Item); allowed != nil {
			return u.add(u.typed("array"), "allowedValues", u.Constant(allowed))
		}
		return u.add(u.typed("array"), "items", u.schema(t.Item))
	case *ast.TupleType:
		items := u.Array(len(t.Items))
		for _, item := range t.Items {
			u.Push(items, u.field(item))
		}
		return u.tuple(items)
	case *ast.ObjectType:
		return u.objectSchema(t)
	}
	if name := u.file.BuiltinType(t); name != "" {
		return u.typed(name)
	}
	return u.referenceSchema(u.locate(t))
}

// typed starts the schema of an ARM type. Any other has no type key.
func (a *arena) typed(name string) *value {
	schema := a.Object(4)
	if name != "" && name != "any" {
		a.add(schema, "type", a.Str(name))
	}
	return schema
}

func (a *arena) withNullable(schema *value, nullable bool) *value {
	a.set(schema, "nullable", armexpr.Boolean(nullable))
	return schema
}

func (a *arena) tuple(items *value) *value {
	return a.add(a.add(a.typed("array"), "prefixItems", items), "items", armexpr.False)
}

func (a *arena) discriminated(tag string, mapping *value) *value {
	return a.add(a.typed("object"), "discriminator", a.add(a.pair("propertyName", a.Str(tag)), "mapping", mapping))
}

func (u *unit) resourceSchema(t types.Type) *value {
	resource, isResource := types.NonNull(t).(*types.Resource)
	if !isResource {
		u.refuse(messages.NoARMForm, "a resource of no single type")
	}
	return u.add(u.typed("string"), "metadata", u.pair("resourceType", u.Str(resource.Name.String())))
}

func (u *unit) field(field *ast.Field) *value {
	return u.constrain(u.schema(field.Type), u.constraintsOf(field.Decorators, false))
}

func (u *unit) objectSchema(t *ast.ObjectType) *value {
	properties := u.Object(len(t.Fields))
	var rest *value
	for _, field := range t.Fields {
		if field.Key == nil {
			rest = u.field(field)
		} else {
			name, _ := ast.KeyName(field.Key)
			u.Push(properties, u.Str(name), u.field(field))
		}
	}
	return u.add(u.add(u.typed("object"), "properties", properties), "additionalProperties", rest)
}

// armType returns the one ARM type that all values of a type have, or nothing.
func armType(t types.Type) string {
	if primitive := types.Primitive(t); primitive != nil {
		return types.Name(primitive)
	}
	return ""
}

// constraints are what decorators add to a type. A value is nil where there is none.
type constraints struct {
	secure, sealed, exported bool
	values                   [len(constraintKeys)]*value
	description              *value
}

// constraintKeys are the decorators that become a key of their own name, in the order in which they are written.
var constraintKeys = [...]string{"metadata", "minLength", "maxLength", "minValue", "maxValue", "validate"}

func (u *unit) constraintsOf(decorators []*ast.Decorator, exported bool) constraints {
	c := constraints{exported: exported, description: u.description(decorators)}
	for _, decorator := range decorators {
		call := decorator.X.(*ast.Call)
		switch name := call.Name.Name; name {
		case "secure":
			c.secure = true
		case "sealed":
			c.sealed = true
		case "validate":
			if !languageOf(u.host.file).experimental {
				u.refuseNode(call, messages.ImportedValidator, u.written.Path)
			}
			c.values[len(c.values)-1] = u.top().common.Append(u.Array(0), call.Args)
		default:
			if i := slices.Index(constraintKeys[:], name); i >= 0 {
				c.values[i] = u.top().Value(call.Args[0])
			}
		}
	}
	return c
}

func (a *arena) constrain(schema *value, c constraints) *value {
	if at := schema.Find("type"); c.secure && at >= 0 {
		switch schema.Items[at].Text {
		case "string":
			schema.Items[at] = a.Str("securestring")
		case "object":
			schema.Items[at] = a.Str("secureObject")
		}
	}
	if c.sealed {
		a.set(schema, "additionalProperties", armexpr.False)
	}
	if c.exported {
		a.merge(schema, "metadata", a.pair(model.ExportKey, armexpr.True))
	}
	for i, v := range c.values {
		if v != nil {
			a.merge(schema, constraintKeys[i], v)
		}
	}
	if c.description != nil {
		a.merge(schema, "metadata", a.pair("description", c.description))
	}
	return schema
}
