package emit

import (
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// constant returns data as a value. Its strings stay text.
func (a *arena) constant(data ojson.Value) *value { return a.fromJSON(data, a.str) }

// fromJSON returns data as a value, with each string and key as text reads it.
func (a *arena) fromJSON(data ojson.Value, text func(string) *value) *value {
	switch data := data.(type) {
	case ojson.String:
		return text(string(data))
	case ojson.Bool:
		return boolean(bool(data))
	case ojson.Int:
		return a.integer(int64(data))
	case ojson.Number:
		return a.call("json", a.str(spellNumber(data)))
	case ojson.Array:
		array := a.open(arrayKind, "", len(data))
		for _, item := range data {
			a.push(array, a.fromJSON(item, text))
		}
		return array
	case ojson.Object:
		object := a.object(len(data))
		for _, member := range data {
			a.push(object, text(member.Key), a.fromJSON(member.Value, text))
		}
		return object
	}
	return null
}

// spellNumber writes a fraction in the shortest form that keeps its value, as .NET does.
func spellNumber(number ojson.Number) string {
	f, err := strconv.ParseFloat(string(number), 64)
	if err != nil || !strings.ContainsAny(string(number), ".eE") {
		return string(number)
	}
	if size := max(f, -f); size != 0 && (size < 1e-4 || size >= 1e15) {
		return strconv.FormatFloat(f, 'E', -1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}
