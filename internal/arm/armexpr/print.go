package armexpr

import (
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Printer writes expressions, without the brackets around them.
type Printer struct {
	Text  []byte
	Limit int // on the length of Text
	// Refused is where it gave up: a node that is past the limit, or that cannot stand in an expression.
	Refused *Expr
}

// Print returns an expression that is known to be small.
func Print(e *Expr) string {
	p := Printer{Limit: math.MaxInt}
	p.Print(e)
	return string(p.Text)
}

// Print adds an expression to the text.
func (p *Printer) Print(e *Expr) {
	switch {
	case p.Refused != nil:
	case len(p.Text)+int(e.Size) > p.Limit || e.Kind > Bracketed:
		p.Refused = e
	case e.Kind == String:
		p.Text = append(appendDoubling(append(p.Text, '\''), e.Text, "'"), '\'')
	case e.Kind == Int && (e.Verbatim || fitsInt32(e.Text)):
		p.Text = append(p.Text, e.Text...)
	case e.Kind == Int:
		p.Text = append(append(append(p.Text, "json('"...), e.Text...), "')"...)
	case e.Kind == Bracketed:
		p.Print(e.Items[0])
	case e.Kind == Access:
		p.access(e.Items[0], e.Items[1])
	default:
		p.Text = append(append(p.Text, e.Text...), '(')
		for i, arg := range e.Items {
			if i > 0 {
				p.Text = append(p.Text, ", "...)
			}
			p.Print(arg)
		}
		p.Text = append(p.Text, ')')
	}
}

func (p *Printer) access(base, key *Expr) {
	if p.Print(base); key.Kind == String && IsIdentifier(key.Text) {
		p.Text = append(append(p.Text, '.'), key.Text...)
		return
	}
	p.Text = append(p.Text, '[')
	p.Print(key)
	p.Text = append(p.Text, ']')
}

// fitsInt32 reports whether ARM's expression parser can read a number.
func fitsInt32(digits string) bool {
	if len(digits) < 10 {
		return true
	}
	_, err := strconv.ParseInt(digits, 10, 32)
	return err == nil
}

// Embed returns the JSON string of a template that evaluates to e. It is the reverse of ParseString.
func Embed(e *Expr) string {
	if e.Kind == String {
		return Escape(e.Text)
	}
	return "[" + Print(e) + "]"
}

// IsBracketed reports whether a text starts and ends with square brackets, and so needs Escape.
func IsBracketed(s string) bool { return len(s) >= 2 && s[0] == '[' && s[len(s)-1] == ']' }

// IsExpression reports whether a JSON string of a template is an expression.
func IsExpression(s string) bool { return IsBracketed(s) && s[1] != '[' }

// Escape returns the JSON string of a template that stands for the text s.
func Escape(s string) string {
	if IsBracketed(s) {
		return "[" + s
	}
	return s
}

// Unescape returns the text that a JSON string stands for, given that it is no expression.
func Unescape(s string) string {
	if IsBracketed(s) && s[1] == '[' {
		return s[1:]
	}
	return s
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

// AppendPlaceholder adds {i} to the pattern of a call of format.
func AppendPlaceholder(format []byte, i int) []byte {
	return append(strconv.AppendInt(append(format, '{'), int64(i), 10), '}')
}

// AppendFormatText adds text to the pattern of a call of format, where a brace is written twice.
func AppendFormatText(format []byte, text string) []byte { return appendDoubling(format, text, "{}") }

// appendDoubling adds text, with each of some characters written twice.
func appendDoubling(buf []byte, text, characters string) []byte {
	for {
		at := strings.IndexAny(text, characters)
		if at < 0 {
			return append(buf, text...)
		}
		buf, text = append(append(buf, text[:at+1]...), text[at]), text[at+1:]
	}
}
