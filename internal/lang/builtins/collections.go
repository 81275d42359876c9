package builtins

import (
	"cmp"
	"sync"

	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/types"
)

var collectionFunctions = []Function{
	{Name: "concat", Namespace: "sys", Flags: Pure, overloads: []overload{
		{signature: "items+ array", returns: concatenated, folds: true},
		{signature: "text+ scalar", returns: aString},
	}},
	{Name: "length", Namespace: "sys", Flags: Pure, overloads: []overload{
		{signature: "value string|object", returns: size, folds: true},
		{signature: "items array", returns: size},
	}},
	{Name: "take", Namespace: "sys", Flags: Pure, overloads: []overload{
		{signature: "items array, count int", returns: takenItems, folds: true},
		{signature: "text string, count int", returns: takenText, folds: true},
	}},
	{Name: "skip", Namespace: "sys", Flags: Pure, overloads: []overload{
		{signature: "items array, count int", returns: skippedItems, folds: true},
		{signature: "text string, count int", returns: skippedText, folds: true},
	}},
	{Name: "first", Namespace: "sys", Flags: Pure, overloads: []overload{
		{signature: "items array", returns: func(c *Call) types.Type { return endItem(c.Args[0], false) }},
		{signature: "text string", returns: character, folds: true},
	}},
	{Name: "last", Namespace: "sys", Flags: Pure, overloads: []overload{
		{signature: "items array", returns: func(c *Call) types.Type { return endItem(c.Args[0], true) }},
		{signature: "text string", returns: character, folds: true},
	}},
	{Name: "contains", Namespace: "sys", Flags: Pure, overloads: []overload{
		{signature: "value object, key string", returns: aBool, folds: true},
		{signature: "items array, item any", returns: aBool, folds: true},
		{signature: "text string, part string", returns: aBool, folds: true},
	}},
	{Name: "indexOf", Namespace: "sys", Flags: Pure, overloads: []overload{
		{signature: "text string, part string", returns: anInt, folds: true},
		{signature: "items array, item any", returns: anInt, folds: true},
	}},
	{Name: "lastIndexOf", Namespace: "sys", Flags: Pure, overloads: []overload{
		{signature: "text string, part string", returns: anInt, folds: true},
		{signature: "items array, item any", returns: anInt, folds: true},
	}},
	{Name: "intersection", Namespace: "sys", Flags: Pure, overloads: []overload{
		{signature: "first object, other+ object", returns: anObject, folds: true},
		{signature: "first array, other+ array", returns: anArray, folds: true},
	}},
	{Name: "union", Namespace: "sys", Flags: Pure, overloads: []overload{
		{signature: "first object, other+ object", returns: anObject, folds: true},
		{signature: "first array, other+ array", returns: anArray, folds: true},
	}},
	{Name: "empty", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "value null|object|array|string", returns: aBool, folds: true}}},
	{Name: "shallowMerge", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "objects object[]", returns: anObject, folds: true}}},
	{Name: "distinct", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "items array", returns: anArray, folds: true}}},
	{Name: "flatten", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "arrays array[]", returns: flattened}}},
	{Name: "items", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "value object", returns: pairs}}},
	{Name: "objectKeys", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "value object", returns: keys}}},
}

func concatenated(c *Call) types.Type {
	if tuple := joinedTuples(c.Args); tuple != nil {
		return tuple
	}
	var length types.Interval
	items := make([]types.Type, len(c.Args))
	for i, arg := range c.Args {
		if items[i] = itemOf(arg); items[i] == nil {
			return types.AnyArray
		}
		length = length.Plus(types.LengthOf(arg))
	}
	return types.ArrayOf(types.Bounded(types.UnionOf(items...)), length, 0)
}

var anyLength = &types.Int{Min: types.Bound{Set: true}}

func size(c *Call) types.Type {
	var length types.Interval
	switch t := c.Args[0].(type) {
	case *types.String, *types.Array, *types.Tuple:
		length = types.LengthOf(t)
	case *types.Object:
		length = keyCount(t)
	case *types.Tagged:
		length = types.Between(types.NoCeiling, 0)
		for _, variant := range types.Bodies(t) {
			length = length.Cover(keyCount(variant))
		}
	default:
		return types.AnyInt
	}
	if length == types.Between(0, types.NoCeiling) || length.Low > length.High {
		return anyLength
	}
	return types.IntOf(length, 0)
}

func keyCount(object *types.Object) types.Interval {
	count := types.Between(0, types.NoCeiling)
	for _, property := range object.Properties {
		if property.Flags.Has(types.Required) && !types.IsNullable(property.Type.Resolve()) {
			count.Low++
		}
	}
	if object.Rest == nil {
		count.High = int64(len(object.Properties))
	}
	return count
}

func takenItems(c *Call) types.Type {
	source, count := c.Args[0], types.ValuesOf(c.Args[1])
	length := types.LengthOf(source).UpTo(count)
	if tuple, ok := source.(*types.Tuple); ok && count.Low == count.High {
		return &types.Tuple{Flags: tuple.Flags, Items: tuple.Items[:length.High]}
	}
	return resized(source, length)
}

func skippedItems(c *Call) types.Type {
	source, count := c.Args[0], types.ValuesOf(c.Args[1])
	if count.High <= 0 {
		return source
	}
	if tuple, ok := source.(*types.Tuple); ok && count.Low == count.High {
		return &types.Tuple{Flags: tuple.Flags, Items: tuple.Items[min(count.Low, int64(len(tuple.Items))):]}
	}
	return resized(source, types.LengthOf(source).Without(count))
}

// resized returns an array of the same items and another length.
func resized(source types.Type, length types.Interval) types.Type {
	return types.ArrayOf(cmp.Or(itemOf(source), types.Any), length, types.FlagsOf(source))
}

func endItem(source types.Type, last bool) types.Type {
	switch tuple, isTuple := source.(*types.Tuple); {
	case !types.IsArray(source):
		return types.Any
	case types.LengthOf(source).Low <= 0:
		return types.UnionOf(types.Null, types.ItemOf(source))
	case !isTuple:
		return types.ItemOf(source)
	case last:
		return tuple.Items[len(tuple.Items)-1].Resolve()
	default:
		return tuple.Items[0].Resolve()
	}
}

func flattened(c *Call) types.Type {
	if outer, ok := c.Args[0].(*types.Tuple); ok {
		if tuple := joinedTuples(types.ResolveAll(outer.Items)); tuple != nil {
			return tuple
		}
	}
	var inner []types.Type
	for _, outer := range types.Members(c.Args[0]) {
		item := itemOf(outer)
		if item == nil {
			return types.AnyArray
		}
		inner = append(inner, types.Members(item)...)
	}
	var flags types.Flags
	items := make([]types.Type, len(inner))
	for i, array := range inner {
		switch items[i] = itemOf(array); {
		case array == types.Any || array == types.Error:
			return types.AnyArray
		case array == types.Never:
			items[i] = types.Never
		case items[i] == nil:
			return c.fail(messages.CallCannotFlat, 0, types.Name(c.Args[0]), types.Name(array)).Type
		}
		flags |= types.FlagsOf(array)
	}
	return &types.Array{Flags: flags, Item: types.Bounded(types.UnionOf(items...))}
}

// joinedTuples returns nil unless all parts are tuples, with few enough items to copy.
func joinedTuples(parts []types.Type) types.Type {
	var items []types.Ref
	for _, part := range parts {
		tuple, ok := part.(*types.Tuple)
		if !ok || len(items)+len(tuple.Items) > types.MostCopied {
			return nil
		}
		items = append(items, tuple.Items...)
	}
	return &types.Tuple{Items: items}
}

// readable returns the types of the keys and of the values that can be read from an object.
func readable(object *types.Object) (keys, values []types.Type) {
	for _, property := range object.Properties {
		if !property.Flags.Has(types.WriteOnly) {
			keys = append(keys, &types.StringLiteral{Value: property.Name})
			values = append(values, property.Type.Resolve())
		}
	}
	if object.Rest != nil {
		keys, values = append(keys, types.AnyString), append(values, object.Rest.Type.Resolve())
	}
	return keys, values
}

func pairsOf(key, value types.Type) types.Type {
	return &types.Array{Item: record("object", "", field("key", key), field("value", value))}
}

var anyPairs = sync.OnceValue(func() types.Type { return pairsOf(types.AnyString, types.Any) })

func pairs(c *Call) types.Type {
	object, ok := c.Args[0].(*types.Object)
	if !ok || c.Args[0] == types.AnyObject {
		return anyPairs()
	}
	keys, values := readable(object)
	value, ok := types.Collapse(values...)
	if !ok {
		value = types.Any
	}
	return pairsOf(types.UnionOf(keys...), value)
}

func keys(c *Call) types.Type {
	object, ok := c.Args[0].(*types.Object)
	if !ok {
		return stringArray
	}
	keys, _ := readable(object)
	return &types.Array{Flags: object.Flags, Item: types.UnionOf(keys...)}
}
