package armexpr

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxDepth is how deeply calls and accesses may nest.
const MaxDepth = 5000

// ParseString reads a JSON string of a template. One that is no expression gives a String.
func ParseString(s string) (*Expr, error) {
	if !IsExpression(s) {
		return Heap.Str(Unescape(s)), nil
	}
	text := s[1 : len(s)-1]
	p := parser{text: text, rest: text}
	e := p.expr(0)
	if p.skip(); p.rest != "" {
		p.fail("expected the end of the expression")
	}
	if p.err != nil {
		return nil, p.err
	}
	return e, nil
}

type parser struct {
	text, rest string
	err        error
}

// fail keeps the first error and moves to the end, which unwinds every loop.
func (p *parser) fail(reason string) {
	if p.err == nil {
		at := utf8.RuneCountInString(p.text[:len(p.text)-len(p.rest)]) + 1
		p.err = fmt.Errorf("the expression is not valid at character %d: %s", at, reason)
	}
	p.rest = ""
}

func (p *parser) skip() { p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace) }

func (p *parser) take(c byte) bool {
	if p.skip(); p.rest == "" || p.rest[0] != c {
		return false
	}
	p.rest = p.rest[1:]
	return true
}

func (p *parser) expect(c byte) {
	if !p.take(c) {
		p.fail("expected '" + string(c) + "'")
	}
}

func (p *parser) identifier(what string) string {
	p.skip()
	n := identifierLength(p.rest)
	name := p.rest[:n]
	if p.rest = p.rest[n:]; n == 0 {
		p.fail("expected " + what)
	}
	return name
}

func (p *parser) expr(depth int) *Expr {
	if depth > MaxDepth {
		p.fail("it nests more than " + strconv.Itoa(MaxDepth) + " deep")
		return NullValue
	}
	if p.take('\'') {
		return p.quoted()
	}
	if p.rest != "" && strings.IndexByte("+-0123456789", p.rest[0]) >= 0 {
		return p.number()
	}
	e := p.call(depth)
	for ; depth <= MaxDepth; depth++ {
		switch {
		case p.take('.'):
			e = Heap.Member(e, p.identifier("the name of a property"))
		case p.take('['):
			e = Heap.Index(e, p.expr(depth+1))
			p.expect(']')
		default:
			return e
		}
	}
	return p.expr(depth)
}

func (p *parser) call(depth int) *Expr {
	name := p.identifier("a string, a number or a call")
	if p.take('.') {
		name += "." + p.identifier("the name of a function")
	}
	call := Heap.Call(name)
	if p.expect('('); p.take(')') {
		return call
	}
	for more := true; more; more = p.take(',') {
		Heap.Push(call, p.expr(depth+1))
	}
	p.expect(')')
	return call
}

func (p *parser) number() *Expr {
	rest := strings.TrimLeft(p.rest[1:], "0123456789")
	n, err := strconv.ParseInt(p.rest[:len(p.rest)-len(rest)], 10, 64)
	if err != nil {
		p.fail("expected a whole number that fits 64 bits")
		return NullValue
	}
	p.rest = rest
	return Heap.Int(n)
}

func (p *parser) quoted() *Expr {
	for end := 0; ; end += 2 {
		n := strings.IndexByte(p.rest[end:], '\'')
		if n < 0 {
			p.fail("this string is never closed")
			return NullValue
		}
		if end += n; !strings.HasPrefix(p.rest[end:], "''") {
			text := strings.ReplaceAll(p.rest[:end], "''", "'")
			p.rest = p.rest[end+1:]
			return Heap.Str(text)
		}
	}
}
