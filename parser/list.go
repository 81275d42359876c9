package parser

import (
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

// items parses what follows the opening bracket of an array or object, up to its closer: items that are separated by
// line ends or by commas.
func (p *parser) items(closer kind, item func()) {
	p.skipNewlines()
	for !p.at(closer) && !p.at(tEnd) {
		item()
		switch {
		case p.at(closer), p.at(tEnd):
		case p.at(tNewline):
			p.skipNewlines()
		case p.accept(tComma):
			if p.at(tNewline) {
				p.report(messages.SyntaxCommaAtLineEnd, p.point())
				p.next()
			}
		default:
			p.report(messages.SyntaxNoSeparator, p.point())
		}
	}
}

// arguments parses what follows the opening bracket of a call, with its closer: items that are separated by commas.
func (p *parser) arguments(closer kind, spelling string, item func()) {
	p.skipNewlines()
	for more := !p.at(closer) && !p.at(tEnd); more; {
		item()
		more = p.anotherArgument(closer)
	}
	if !p.accept(closer) {
		p.report(messages.SyntaxNoCharacter, p.point(), spelling)
	}
}

func (p *parser) anotherArgument(closer kind) bool {
	switch {
	case p.at(closer), p.at(tEnd):
		return false
	case p.accept(tComma):
		p.skipNewlines()
		return !p.at(tEnd)
	case !p.at(tNewline):
		p.report(messages.SyntaxNoSeparator, p.point())
		return true
	}
	after := p.pos + 1
	for p.kindAt(after) == tNewline && p.followsComment(after) {
		after++
	}
	if p.kindAt(after) == tEnd {
		return false
	}
	if p.kindAt(after) != closer {
		p.report(messages.SyntaxNoComma, p.point())
	}
	p.skipNewlines()
	return !p.at(closer) && !p.at(tEnd)
}

func (p *parser) followsComment(i int) bool {
	return strings.TrimSpace(p.source[p.tokens[i-1].end:p.tokens[i].start]) != ""
}

// group is what a pair of parentheses held.
type group struct {
	open   token
	count  int
	split  bool // by a comma or a line end
	closed bool
	inside ast.Span
}

// group parses parentheses around items that are separated by commas. An item tells whether it was absent.
func (p *parser) group(multiline bool, item func() (absent bool)) group {
	g := group{open: p.next()}
	space := func() (found bool) {
		if found = multiline && p.at(tNewline); found {
			g.split = true
			p.skipNewlines()
		}
		return found
	}
	g.inside.Start = p.start()
	space()
	muted := false
	for !p.at(tCloseParen) {
		g.count++
		muted = item()
		muted = !space() && muted
		if !p.accept(tComma) {
			break
		}
		g.split, muted = true, false
		space()
	}
	if g.inside.End = p.start(); g.count == 0 && !g.split {
		g.inside.Start = g.open.end
	}
	if g.closed = p.require(tCloseParen, ")"); !g.closed {
		p.skip(p.mark(), muted, toCloser&^(1<<tCloseParen))
	}
	return g
}

// single reports parentheses that do not hold exactly one item. Only a list of names may run over several lines.
func (p *parser) single(g group) bool {
	if g.count != 1 || g.split {
		p.report(messages.SyntaxParenthesesCount, g.inside)
		return false
	}
	return true
}
