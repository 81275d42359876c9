package builtins

import "github.com/bicepx/bicepx/internal/lang/types"

var numberFunctions = []Function{
	{Name: "min", Namespace: "sys", Flags: Pure, overloads: []overload{
		{signature: "number+ int", returns: smallest, folds: true},
		{signature: "numbers int[]", returns: smallest, folds: true},
	}},
	{Name: "max", Namespace: "sys", Flags: Pure, overloads: []overload{
		{signature: "number+ int", returns: largest, folds: true},
		{signature: "numbers int[]", returns: largest, folds: true},
	}},
	{Name: "range", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "start int, count int", returns: sequence}}},
}

func smallest(c *Call) types.Type { return extreme(c, func(a, b int64) int64 { return min(a, b) }) }
func largest(c *Call) types.Type  { return extreme(c, func(a, b int64) int64 { return max(a, b) }) }

func extreme(c *Call, pick func(a, b int64) int64) types.Type {
	numbers := c.Args
	switch list := c.Args[0].(type) {
	case *types.Array:
		numbers = []types.Type{list.Item.Resolve()}
	case *types.Tuple:
		numbers = types.ResolveAll(list.Items)
	}
	if len(numbers) == 0 {
		return types.AnyInt
	}
	result := types.ValuesOf(numbers[0])
	for _, number := range numbers[1:] {
		values := types.ValuesOf(number)
		result = types.Between(pick(result.Low, values.Low), pick(result.High, values.High))
	}
	return types.IntOf(result, 0)
}

func sequence(c *Call) types.Type {
	start, count := types.ValuesOf(c.Args[0]), types.ValuesOf(c.Args[1])
	last := start.Plus(types.Exactly(max(count.High, 1))).Plus(types.Exactly(-1)).High
	if count.High < 0 {
		count.High = types.NoCeiling
	}
	return types.ArrayOf(types.IntOf(types.Between(start.Low, last), 0), count, 0)
}
