package builtins

import (
	"strconv"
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
	{Name: "substring", Namespace: "sys", Flags: Pure, overloads: []overload{{signature: "text string, start int, length? int", returns: substring, refine: withinText, folds: true}}},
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
	return record("parseCidr", "network netmask broadcast firstUsable lastUsable", field("cidr", intOf(interval{0, 255}, 0)))
})

// textLength returns how long a value is once it is written as a string.
func textLength(t types.Type) interval {
	switch t := t.(type) {
	case *types.Union:
		length := textLength(t.Members[0])
		for _, member := range t.Members[1:] {
			length = length.cover(textLength(member))
		}
		return length
	case *types.Int, *types.IntLiteral:
		values := valuesOf(t)
		length := digits(values.low).cover(digits(values.high))
		if values.low <= 0 && 0 <= values.high {
			length.low = 1
		}
		return length
	case *types.BoolLiteral:
		return exactly(int64(len(strconv.FormatBool(t.Value))))
	case *types.Bool:
		return interval{4, 5}
	case *types.Array, *types.Tuple, *types.Object, *types.Tagged:
		return interval{2, noCeiling}
	}
	return lengthOf(t)
}

func digits(n int64) interval { return exactly(int64(len(strconv.FormatInt(n, 10)))) }

func padded(c *Call) types.Type {
	length, width := textLength(c.Args[0]), valuesOf(c.Args[1])
	if width.low != width.high {
		width = interval{0, noCeiling}
	}
	return stringOf(interval{max(length.low, width.low), max(length.high, width.high)}, types.FlagsOf(c.Args[0]))
}

func sameLength(c *Call) types.Type {
	if text, ok := c.Args[0].(*types.String); ok {
		return text
	}
	return types.AnyString
}

func trimmed(c *Call) types.Type {
	if text, ok := c.Args[0].(*types.String); ok {
		return stringOf(interval{0, lengthOf(text).high}, text.Flags)
	}
	return types.AnyString
}

func joined(c *Call) types.Type {
	var length interval
	count := lengthOf(c.Args[0])
	switch items := c.Args[0].(type) {
	case *types.Tuple:
		for _, item := range items.Items {
			length = length.plus(textLength(item.Resolve()))
		}
	case *types.Array:
		length = count.times(textLength(items.Item.Resolve()))
	default:
		return types.AnyString
	}
	return stringOf(length.plus(count.without(exactly(1)).times(textLength(c.Args[1]))), 0)
}

func substring(c *Call) types.Type {
	flags := types.FlagsOf(c.Args[0])
	if len(c.Args) == 3 {
		return stringOf(valuesOf(c.Args[2]), flags)
	}
	return stringOf(lengthOf(c.Args[0]).without(valuesOf(c.Args[1])), flags)
}

// withinText keeps the start and the length of a substring inside the text.
func withinText(index int, argument func(int) types.Type) types.Type {
	room := lengthOf(argument(0)).high
	if index == 2 && room != noCeiling {
		if start := valuesOf(argument(1)).low; 0 <= start && start <= room {
			room -= start
		}
	}
	return intOf(interval{0, room}, 0)
}

func character(c *Call) types.Type {
	return stringOf(lengthOf(c.Args[0]).upTo(exactly(1)), types.FlagsOf(c.Args[0]))
}

func takenText(c *Call) types.Type {
	return stringOf(textLength(c.Args[0]).upTo(valuesOf(c.Args[1])), types.FlagsOf(c.Args[0]))
}

func skippedText(c *Call) types.Type {
	count := valuesOf(c.Args[1])
	if count.high <= 0 {
		return c.Args[0]
	}
	return stringOf(textLength(c.Args[0]).without(count), types.FlagsOf(c.Args[0]))
}
