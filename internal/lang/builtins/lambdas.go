package builtins

import (
	"cmp"
	"slices"

	"github.com/bicepx/bicepx/internal/lang/types"
)

var lambdaFunctions = []Function{
	{Name: "filter", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "items array, keep (any int?)=>bool", returns: filtered, refine: overItems}}},
	{Name: "map", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "items array, convert (any int?)=>any", returns: mapped, refine: overItems}}},
	{Name: "mapValues", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "value object, convert (any)=>any", returns: mappedValues, refine: valueLambda}}},
	{Name: "sort", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "items array, before (any any)=>bool", returns: sorted, refine: overItems}}},
	{Name: "reduce", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "items array, start any, step (any any int?)=>any", returns: reduced, refine: reduceLambda}}},
	{Name: "toObject", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "items array, key (any)=>string, value? (any)=>any", returns: keyed, refine: overItems}}},
	{Name: "groupBy", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "items array, key (any)=>string, value? (any)=>any", returns: grouped, refine: overItems}}},
}

// overItems gives the type of the items to each parameter of a lambda that takes any, if the items are known.
func overItems(declared types.Type, _ int, argument func(int) types.Type) types.Type {
	item := itemOf(argument(0))
	if item == nil {
		return declared
	}
	lambda := *declared.(*types.Lambda)
	lambda.Params = slices.Clone(lambda.Params)
	for i, param := range lambda.Params {
		if param == types.Any {
			lambda.Params[i] = item
		}
	}
	return &lambda
}

func valueLambda(declared types.Type, _ int, argument func(int) types.Type) types.Type {
	object, ok := argument(0).(*types.Object)
	if !ok {
		return declared
	}
	_, values := readable(object)
	return &types.Lambda{Params: []types.Type{types.UnionOf(values...)}, Result: types.Any}
}

// reduceLambda lets the running value be anything of the same kind as the one it starts from.
func reduceLambda(declared types.Type, index int, argument func(int) types.Type) types.Type {
	if index != 2 {
		return declared
	}
	items, start := argument(0), argument(1)
	item := itemOf(items)
	if items == types.Any {
		item = types.Any
	}
	if item == nil || start == types.Error {
		return declared
	}
	result, count := cmp.Or(types.Primitive(start), types.Any), types.LengthOf(items).High
	running := result
	if count <= 1 {
		running = start
	}
	return &types.Lambda{Params: []types.Type{running, item, types.IntOf(types.Between(0, count), 0)}, Optional: 1, Result: result}
}

func filtered(c *Call) types.Type {
	if itemOf(c.Args[0]) == nil {
		return c.Args[0]
	}
	return resized(c.Args[0], types.Between(0, types.LengthOf(c.Args[0]).High))
}

func sorted(c *Call) types.Type {
	if tuple, ok := c.Args[0].(*types.Tuple); ok {
		return resized(tuple, types.LengthOf(tuple))
	}
	return c.Args[0]
}

// lambdaResult returns the type that the lambda in the last argument gives, or nil if that argument is no lambda.
func lambdaResult(c *Call) types.Type {
	if lambda, ok := c.Args[len(c.Args)-1].(*types.Lambda); ok {
		return lambda.Result
	}
	return nil
}

// holding returns a collection of a part, or otherwise if the part is not known.
func holding(part types.Type, collection func(types.Type) types.Type, otherwise types.Type) types.Type {
	if part == nil {
		return otherwise
	}
	return collection(part)
}

func list(item types.Type) types.Type   { return &types.Array{Item: item} }
func groups(item types.Type) types.Type { return dictionary(list(item)) }

func mapped(c *Call) types.Type       { return holding(lambdaResult(c), list, types.Any) }
func mappedValues(c *Call) types.Type { return holding(lambdaResult(c), dictionary, types.Any) }
func keyed(c *Call) types.Type        { return holding(entry(c), dictionary, types.AnyObject) }
func grouped(c *Call) types.Type      { return holding(entry(c), groups, types.AnyObject) }
func reduced(c *Call) types.Type      { return cmp.Or(lambdaResult(c), types.Any) }

// entry returns what toObject or groupBy keeps of each item, or nil.
func entry(c *Call) types.Type {
	if len(c.Args) == 2 {
		return itemOf(c.Args[0])
	}
	return lambdaResult(c)
}
