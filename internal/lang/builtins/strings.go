package builtins

import (
	"sync"

	"github.com/bicepx/bicepx/internal/lang/types"
)

var stringFunctions = []Function{
	{Name: "format", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "pattern string, value* any", returns: aString, folds: true}}},
	{Name: "padLeft", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "value string|int, length int, filler? string", returns: padded, folds: true}}},
	{Name: "replace", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "text string, old string, new string", returns: aString, folds: true}}},
	{Name: "toLower", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "text string", returns: sameLength, folds: true}}},
	{Name: "toUpper", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "text string", returns: sameLength, folds: true}}},
	{Name: "trim", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "text string", returns: trimmed, folds: true}}},
	{Name: "split", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "text string, separator string|array", returns: someParts, folds: true}}},
	{Name: "join", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "items scalar[], separator string", returns: joined, folds: true}}},
	{Name: "substring", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "text string, startIndex int, length? int", returns: substring, refine: withinText, folds: true}}},
	{Name: "startsWith", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "text string, prefix string", returns: aBool, folds: true}}},
	{Name: "endsWith", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "text string, suffix string", returns: aBool, folds: true}}},
	{Name: "like", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "text string, pattern string", returns: aBool, folds: true}}},

	{Name: "uniqueString", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "seed+ string", returns: aHash, folds: true}}},
	{Name: "guid", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "seed+ string", returns: aGUID, folds: true}}},
	{Name: "newGuid", Namespace: "sys", Flags: ParamDefaultsOnly, overloads: []overload{{returns: aGUID}}},

	{Name: "base64", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "text string", returns: aString, folds: true}}},
	{Name: "base64ToString", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "encoded string", returns: aString, folds: true}}},
	{Name: "base64ToJson", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "encoded string", returns: anything}}},
	{Name: "dataUri", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "value any", returns: aString, folds: true}}},
	{Name: "dataUriToString", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "encoded string", returns: aString, folds: true}}},
	{Name: "uriComponent", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "text string", returns: aString, folds: true}}},
	{Name: "uriComponentToString", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "encoded string", returns: aString, folds: true}}},
	{Name: "uri", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "base string, relative string", returns: aString, folds: true}}},
	{Name: "buildUri", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "parts uri", returns: aString}}},
	{Name: "parseUri", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "uri string", returns: func(*Call) types.Type { return uriParts() }}}},

	{Name: "cidrSubnet", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "network string, prefixLength int, index int", returns: aString}}},
	{Name: "cidrHost", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "network string, index int", returns: aString}}},
	{Name: "parseCidr", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "network string", returns: func(*Call) types.Type { return cidrParts() }}}},

	{Name: "utcNow", Namespace: "sys", Flags: ParamDefaultsOnly, overloads: []overload{{signature: "format? string", returns: aString}}},
	{Name: "dateTimeAdd", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "time string, duration string, format? string", returns: aString}}},
	{Name: "dateTimeToEpoch", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "time? string", returns: anInt}}},
	{Name: "dateTimeFromEpoch", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "seconds? int", returns: aString}}},
}

var uriParts = sync.OnceValue(func() types.Type {
	return record("parseUri", "path query", field("port", types.AnyInt),
		types.Property{Name: "scheme", Type: types.AnyString, Flags: types.Required},
		types.Property{Name: "host", Type: types.AnyString, Flags: types.Required})
})

var cidrParts = sync.OnceValue(func() types.Type {
	return record("parseCidr", "network netmask broadcast firstUsable lastUsable", field("cidr", types.IntOf(types.Between(0, 255), 0)))
})

func padded(c *Call) types.Type {
	length, width := types.LengthAsText(c.Args[0]), types.ValuesOf(c.Args[1])
	if width.Low != width.High {
		width = types.Between(0, types.NoCeiling)
	}
	return types.StringOf(types.Between(max(length.Low, width.Low), max(length.High, width.High)), types.FlagsOf(c.Args[0]))
}

func sameLength(c *Call) types.Type {
	if text, ok := c.Args[0].(*types.String); ok {
		return text
	}
	return types.AnyString
}

func trimmed(c *Call) types.Type {
	if text, ok := c.Args[0].(*types.String); ok {
		return types.StringOf(types.Between(0, types.LengthOf(text).High), text.Flags)
	}
	return types.AnyString
}

func joined(c *Call) types.Type {
	var length types.Interval
	count := types.LengthOf(c.Args[0])
	switch items := c.Args[0].(type) {
	case *types.Tuple:
		for _, item := range items.Items {
			length = length.Plus(types.LengthAsText(item.Resolve()))
		}
	case *types.Array:
		length = count.Times(types.LengthAsText(items.Item.Resolve()))
	default:
		return types.AnyString
	}
	return types.StringOf(length.Plus(count.Without(types.Exactly(1)).Times(types.LengthAsText(c.Args[1]))), 0)
}

func substring(c *Call) types.Type {
	flags := types.FlagsOf(c.Args[0])
	if len(c.Args) == 3 {
		return types.StringOf(types.ValuesOf(c.Args[2]), flags)
	}
	return types.StringOf(types.LengthOf(c.Args[0]).Without(types.ValuesOf(c.Args[1])), flags)
}

// withinText keeps the start and the length of a substring inside the text.
func withinText(_ types.Type, index int, argument func(int) types.Type) types.Type {
	room := types.LengthOf(argument(0)).High
	if index == 2 && room != types.NoCeiling {
		if start := types.ValuesOf(argument(1)).Low; 0 <= start && start <= room {
			room -= start
		}
	}
	return types.IntOf(types.Between(0, room), 0)
}

func character(c *Call) types.Type {
	return types.StringOf(types.LengthOf(c.Args[0]).UpTo(types.Exactly(1)), types.FlagsOf(c.Args[0]))
}

func takenText(c *Call) types.Type {
	return types.StringOf(types.LengthAsText(c.Args[0]).UpTo(types.ValuesOf(c.Args[1])), types.FlagsOf(c.Args[0]))
}

func skippedText(c *Call) types.Type {
	count := types.ValuesOf(c.Args[1])
	if count.High <= 0 {
		return c.Args[0]
	}
	return types.StringOf(types.LengthAsText(c.Args[0]).Without(count), types.FlagsOf(c.Args[0]))
}
