package parser

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

// failure is why the function that last returned nil could not go on.
type failure struct {
	message  *messages.Message
	span     ast.Span
	argument string
}

// mark is the place at which a part of the text began.
type mark struct{ pos, errors int }

func (p *parser) mark() mark { return mark{p.pos, len(p.errors)} }

// here is the span of the next token. That of a line end or a supplied closer is empty, to keep a diagnostic on its line.
func (p *parser) here() ast.Span {
	if p.at(tNewline) || p.tokens[p.pos].supplied {
		return p.point()
	}
	return p.tokens[p.pos].span()
}

func (p *parser) point() ast.Span { return ast.Span{Start: p.start(), End: p.start()} }

func (p *parser) report(message *messages.Message, span ast.Span, args ...string) {
	p.add(message.At(span, args...))
}

func (p *parser) add(d diag.Diagnostic) {
	if len(p.errors) <= maxErrors {
		p.errors = append(p.errors, d)
	}
}

func (p *parser) fail(message *messages.Message) {
	p.failure = failure{message: message, span: p.here()}
}

// require reads a token, or fails.
func (p *parser) require(k kind) bool {
	if p.accept(k) {
		return true
	}
	p.failure = failure{messages.SyntaxNoCharacter, p.here(), spelling(k)}
	return false
}

func (p *parser) requireWord(word string) bool {
	if p.acceptWord(word) {
		return true
	}
	p.failure = failure{messages.SyntaxNoKeyword, p.here(), word}
	return false
}

func (p *parser) advanceTo(stop kinds) {
	for stop |= 1 << tEnd; !stop.has(p.kind()); {
		p.pos++
	}
}

// skip recovers from a failure. What was reported since the mark is withdrawn: the failure explains it. After a
// supplied closer the text just stops, which has been reported.
func (p *parser) skip(m mark, muted bool, stop kinds) *ast.Bad {
	p.errors = p.errors[:m.errors]
	if !muted && !p.tokens[max(p.pos-1, 0)].supplied {
		p.report(p.failure.message, p.failure.span, p.failure.argument)
	}
	p.advanceTo(stop)
	return p.bad(m)
}

// bad stands for everything since the mark.
func (p *parser) bad(m mark) *ast.Bad {
	if p.pos == m.pos {
		p.reach = p.start()
	}
	return &ast.Bad{Base: p.base(p.tokens[m.pos].start)}
}

// missing reports a part that is not there, and reads nothing.
func (p *parser) missing(message *messages.Message) *ast.Bad {
	p.report(message, p.point())
	return p.bad(p.mark())
}

// unwanted reports the next token, and skips.
func (p *parser) unwanted(message *messages.Message, muted bool, stop kinds) *ast.Bad {
	p.fail(message)
	return p.skip(p.mark(), muted, stop)
}

// expect reads a token, or reports it and skips. It tells whether the token was missing with nothing in its place.
func (p *parser) expect(k kind, muted bool, stop kinds) (absent bool) {
	return !p.require(k) && isAbsent(p.skip(p.mark(), muted, stop))
}

// isAbsent reports whether a node stands for no text at all.
func isAbsent(n ast.Node) bool {
	span := n.Span()
	return span.Start == span.End
}

func isBad(n ast.Node) bool {
	_, bad := n.(*ast.Bad)
	return bad
}

func nameless(bad *ast.Bad) *ast.Ident { return &ast.Ident{Base: bad.Base} }

// nameOr reads a name, or reports it and skips.
func (p *parser) nameOr(message *messages.Message, stop kinds) *ast.Ident {
	if p.at(tName) {
		return p.ident()
	}
	return nameless(p.unwanted(message, false, stop))
}

// nameOrMissing reads a name, or reports it and reads nothing.
func (p *parser) nameOrMissing(message *messages.Message) *ast.Ident {
	if p.at(tName) {
		return p.ident()
	}
	return nameless(p.missing(message))
}

// or returns what was parsed since the mark, or skips if that failed.
func (p *parser) or(m mark, x ast.Expr, muted bool, stop kinds) ast.Expr {
	if x == nil {
		return p.skip(m, muted, stop)
	}
	return x
}

// exprOr parses an expression, and never fails.
func (p *parser) exprOr(where context, muted bool, stop kinds) ast.Expr {
	return p.or(p.mark(), p.expr(where), muted, stop)
}

// typeOr parses a type with parse, and never fails.
func (p *parser) typeOr(parse func(*parser) ast.Type, muted bool, stop kinds) ast.Type {
	m := p.mark()
	if t := parse(p); t != nil {
		return t
	}
	return p.skip(m, muted, stop)
}

// objectOr parses an object, and never fails.
func (p *parser) objectOr(withResources, muted bool, stop kinds) ast.Expr {
	return p.or(p.mark(), p.object(withResources), muted, stop)
}

// stringOr parses a string, and never fails. Anything else costs the rest of the line.
func (p *parser) stringOr(message *messages.Message, muted bool, stop kinds) ast.Expr {
	m, first := p.mark(), p.here()
	if !p.atString() {
		p.advanceTo(toHoleEnd)
	} else if x := p.stringLiteral(); !isBad(x) {
		return x
	}
	p.failure = failure{message: message, span: first}
	return p.skip(m, muted, stop)
}
