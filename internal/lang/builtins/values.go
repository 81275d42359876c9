package builtins

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/types"
)

var valueFunctions = []Function{
	{Name: "any", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "value any", returns: anything}}},
	{Name: "string", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "value any", returns: aString}}},
	{Name: "int", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "value string|int", returns: anInt}}},
	{Name: "bool", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "value any", returns: aBool}}},
	{Name: "array", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "value any", returns: anArray}}},
	{Name: "json", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "text string", returns: parsed}}},
	{Name: "nameof", Namespace: "sys", Flags: Pure | IgnoresArgumentValue, overloads: []overload{{signature: "symbol any", value: nameOf}}},
	{Name: "fail", Namespace: "sys", overloads: []overload{{signature: "message string", returns: never}}},
}

var paramsFunctions = []Function{
	{Name: "readEnvironmentVariable", Namespace: "sys", Flags: AlwaysHoisted, in: func(ctx Context) bool { return ctx.Params && !ctx.Features.DeployCommands },
		overloads: []overload{{signature: "name string, default? string", value: environmentVariable}}},
	{Name: "externalInput", Namespace: "sys", Flags: ExternalInput, in: inParams, overloads: []overload{{signature: "kind string, config? any", returns: anything}}},
	{Name: "readEnvVar", Namespace: "sys", Flags: ExternalInput, in: inDeployParams, overloads: []overload{{signature: "name string", returns: aString}}},
	{Name: "readCliArg", Namespace: "sys", Flags: ExternalInput, in: inDeployParams, overloads: []overload{{signature: "name string", returns: aString}}},
	{Name: "getSecret", Namespace: "az", Flags: DirectAssignment, in: inParams,
		overloads: []overload{{signature: "subscriptionId string, group string, vault string, secret string, version? string", returns: aSecret}}},
}

func inParams(ctx Context) bool       { return ctx.Params }
func inDeployParams(ctx Context) bool { return ctx.Params && ctx.Features.DeployCommands }

func known(text string) Result {
	return Result{Type: &types.StringLiteral{Value: text}, Value: ojson.String(text)}
}

func parsed(c *Call) types.Type {
	text, ok := c.Args[0].(*types.StringLiteral)
	if !ok {
		return types.Any
	}
	value, err := ojson.Parse(text.Value)
	if err != nil {
		return c.fail(messages.LoadBadJSON, 0, err.Error()).Type
	}
	return dataType(value)
}

func nameOf(c *Call) Result {
	switch x := c.Node.Args[0].(type) {
	case *ast.Ident:
		return known(x.Name)
	case *ast.Select:
		return known(x.Name.Name)
	case *ast.Nested:
		return known(x.Name.Name)
	case *ast.Index:
		if key, ok := ast.Literal(x.Key); ok {
			return known(key)
		}
	}
	return c.fail(messages.CallNameless, 0)
}

func environmentVariable(c *Call) Result {
	name, ok := c.literal(0, "")
	if !ok {
		return failed
	}
	if text, set := c.Host.LookupEnv(name); set {
		return known(text)
	}
	if fallback, ok := c.Args[len(c.Args)-1].(*types.StringLiteral); ok && len(c.Args) == 2 {
		return known(fallback.Value)
	}
	closest := messages.Closest(name, slices.Values(c.Host.EnvNames()))
	return c.failWith(messages.Suggest(messages.CallNoVariable.At(c.span(0), name), closest))
}

// dataType returns the type of JSON that was loaded or parsed. An array is a list of its items' types, not a tuple.
// What lies deeper is typed only when it is read.
func dataType(value ojson.Value) types.Type {
	switch value := value.(type) {
	case ojson.Object:
		object := &types.Object{Name: "object", Properties: make([]types.Property, len(value))}
		for i, member := range value {
			object.Properties[i] = types.Property{Name: member.Key, Type: lazyDataType(member.Value), Flags: types.Required | types.ReadOnly | types.ReadableAtStart}
		}
		return object
	case ojson.Array:
		return &types.Array{Item: types.Defer(func() types.Type {
			items := make([]types.Type, len(value))
			for i, item := range value {
				items[i] = dataType(item)
			}
			return types.UnionOf(items...)
		})}
	case ojson.Number:
		return types.Any
	}
	return types.OfValue(value)
}

func lazyDataType(value ojson.Value) types.Ref {
	if value.Kind() == ojson.ObjectKind {
		return types.Defer(func() types.Type { return dataType(value) })
	}
	return dataType(value)
}
