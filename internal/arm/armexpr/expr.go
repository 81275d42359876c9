// Package armexpr reads and writes the expressions of ARM templates: the text between [ and ] in a JSON string.
package armexpr

import (
	"strconv"
	"strings"
	"unicode"
)

// Expr is a String, an Int, a *Call or an *Access. Trees are shared, so none is changed once it is built.
type Expr interface{ appendTo(buf []byte) []byte }

type (
	// String is a string literal.
	String string
	// Int is a whole number.
	Int int64
	// Call is a call. The name of a user's function includes its namespace: "ns.name".
	Call struct {
		Name string
		Args []Expr
	}
	// Access is base.key or base[key].
	Access struct{ Base, Key Expr }
)

// NewCall returns name(args...).
func NewCall(name string, args ...Expr) *Call { return &Call{name, args} }

// Dot returns base.key1.key2...
func Dot(base Expr, keys ...string) Expr {
	for _, key := range keys {
		base = &Access{base, String(key)}
	}
	return base
}

// Is reports whether the call is of the named function, whatever the case.
func (c *Call) Is(name string) bool { return strings.EqualFold(c.Name, name) }

// Print returns the expression without the brackets around it.
func Print(e Expr) string { return string(e.appendTo(nil)) }

// Embed returns the JSON string of a template that evaluates to e. It is the reverse of ParseString.
func Embed(e Expr) string {
	if s, ok := e.(String); ok {
		return Escape(string(s))
	}
	return string(append(e.appendTo([]byte{'['}), ']'))
}

func bracketed(s string) bool { return len(s) >= 2 && s[0] == '[' && s[len(s)-1] == ']' }

// IsExpression reports whether a JSON string of a template is an expression.
func IsExpression(s string) bool { return bracketed(s) && s[1] != '[' }

// Escape returns the JSON string of a template that stands for the text s.
func Escape(s string) string {
	if bracketed(s) {
		return "[" + s
	}
	return s
}

// Unescape returns the text that a JSON string stands for, given that it is no expression.
func Unescape(s string) string {
	if bracketed(s) && s[1] == '[' {
		return s[1:]
	}
	return s
}

func (s String) appendTo(buf []byte) []byte {
	return append(append(append(buf, '\''), strings.ReplaceAll(string(s), "'", "''")...), '\'')
}

func (n Int) appendTo(buf []byte) []byte { return strconv.AppendInt(buf, int64(n), 10) }

func (c *Call) appendTo(buf []byte) []byte {
	buf = append(append(buf, c.Name...), '(')
	for i, arg := range c.Args {
		if i > 0 {
			buf = append(buf, ", "...)
		}
		buf = arg.appendTo(buf)
	}
	return append(buf, ')')
}

func (a *Access) appendTo(buf []byte) []byte {
	buf = a.Base.appendTo(buf)
	if key, ok := a.Key.(String); ok && IsIdentifier(string(key)) {
		return append(append(buf, '.'), key...)
	}
	return append(a.Key.appendTo(append(buf, '[')), ']')
}

// IsIdentifier reports whether a key may follow a dot.
func IsIdentifier(s string) bool { return s != "" && identifierLength(s) == len(s) }

func identifierLength(s string) int {
	for i, r := range s {
		if r != '_' && r != '$' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return i
		}
	}
	return len(s)
}
