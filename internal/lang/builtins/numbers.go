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
		numbers = make([]types.Type, len(list.Items))
		for i, item := range list.Items {
			numbers[i] = item.Resolve()
		}
	}
	if len(numbers) == 0 {
		return types.AnyInt
	}
	result := valuesOf(numbers[0])
	for _, number := range numbers[1:] {
		values := valuesOf(number)
		result = interval{pick(result.low, values.low), pick(result.high, values.high)}
	}
	return intOf(result, 0)
}

func sequence(c *Call) types.Type {
	start, count := spread(c.Args[0]), spread(c.Args[1])
	last := sum(sum(start.high, max(count.high, 1)), -1)
	if count.high < 0 {
		count.high = noCeiling
	}
	return arrayOf(intOf(interval{start.low, last}, 0), count, 0)
}

// spread is valuesOf, for a union too.
func spread(t types.Type) interval {
	members := types.Members(t)
	values := valuesOf(members[0])
	for _, member := range members[1:] {
		values = values.cover(valuesOf(member))
	}
	return values
}
