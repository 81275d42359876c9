package armexpr

import (
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// Constant returns data as a value. Its strings stay text.
func (b *Builder) Constant(data ojson.Value) *Expr { return b.FromJSON(data, b.Str) }

// FromJSON returns data as a value, with each string and key as text reads it.
func (b *Builder) FromJSON(data ojson.Value, text func(string) *Expr) *Expr {
	switch data := data.(type) {
	case ojson.String:
		return text(string(data))
	case ojson.Bool:
		return Boolean(bool(data))
	case ojson.Int:
		return b.Int(int64(data))
	case ojson.Number:
		return b.Call("json", b.Str(spellNumber(data)))
	case ojson.Array:
		array := b.Array(len(data))
		for _, item := range data {
			b.Push(array, b.FromJSON(item, text))
		}
		return array
	case ojson.Object:
		object := b.Object(len(data))
		for _, member := range data {
			b.Push(object, text(member.Key), b.FromJSON(member.Value, text))
		}
		return object
	}
	return NullValue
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
