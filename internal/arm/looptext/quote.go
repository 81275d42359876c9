package looptext

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/arm/armfn"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

// quoted returns what gives the text of an expression in the first round, so that the second evaluates it.
func quoted(b *armexpr.Builder, e *expr) *expr {
	if e.Kind == armexpr.String {
		return b.Str(armexpr.Escape(e.Text))
	}
	var indexes []*expr
	pattern := armexpr.Printer{Text: []byte{'['}, Limit: 4 * armexpr.MaxLength}
	pattern.Print(b.Substitute(e, func(part *expr) *expr {
		switch {
		case part.Kind == armexpr.String:
			return b.Str(string(armexpr.AppendFormatText(nil, part.Text)))
		case isIndex(part):
			placeholder := b.Leaf(armexpr.Int, string(armexpr.AppendPlaceholder(nil, len(indexes))))
			indexes, placeholder.Verbatim = append(indexes, part), true
			return placeholder
		}
		return nil
	}))
	if pattern.Refused != nil {
		return e // which ARM cannot take in any form
	}
	return b.Extend(b.Call("format", b.Str(string(pattern.Text)+"]")), indexes...)
}

// unquoted returns the expression that a part of a loop's input spells for the second round, or else that part.
func unquoted(e *expr) *expr {
	if !e.IsCall("format") || len(e.Items) == 0 || !armexpr.IsExpression(e.Items[0].Text) ||
		slices.ContainsFunc(e.Items[1:], func(arg *expr) bool { return !isIndex(arg) }) {
		return e
	}
	args := []ojson.Value{ojson.String(e.Items[0].Text)}
	for _, index := range e.Items[1:] {
		args = append(args, ojson.String(armexpr.Print(index)))
	}
	text, err := armfn.Call("format", args...)
	if err != nil {
		return e
	}
	inner, err := armexpr.ParseString(ojson.StringAt(text))
	// An index within a string is text, and no expression.
	if err != nil || len(args) > 1 && inner.Contains(func(part *expr) bool { return part.Kind == armexpr.String && strings.Contains(part.Text, "copyIndex(") }) {
		return e
	}
	return inner
}

// Unquoted returns the input of a loop as it would be written if ARM evaluated it once, as far as it was quoted.
func Unquoted(input ojson.Value) ojson.Value {
	return eachString(input, func(text string) string {
		e := parsedString(text)
		if inner := unquoted(e); inner != e {
			return armexpr.Embed(inner)
		}
		return text
	})
}
