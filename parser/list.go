package parser

import (
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

// items parses what follows the opening bracket of an array or object, with its closer: items that are separated by
// line ends or by commas.
func (p *parser) items(closer kind, item func()) {
	p.skipNewlines()
	for !p.at(closer) && !p.at(tEnd) {
		item()
		switch {
		case p.at(closer), p.at(tEnd):
		case p.at(tNewline) && p.tokens[p.pos].broken: // its supplied closer was skipped with a mistake
			return
		case p.at(tNewline):
			p.skipNewlines()
		case p.accept(tComma):
			if p.at(tNewline) {
				p.add(messages.Offer(messages.SyntaxCommaAtLineEnd.At(p.point()), "Remove the comma", p.tokens[p.pos-1].span(), ""))
				p.next()
			}
		default:
			p.report(messages.SyntaxNoSeparator, p.point())
		}
	}
	p.close(closer)
}

// close reads the closer of a list, or reports it. The list keeps its items either way.
func (p *parser) close(closer kind) {
	if !p.accept(closer) {
		p.report(messages.SyntaxNoCharacter, p.point(), spelling(closer))
	}
}

// arguments parses what follows the opening bracket of a call, with its closer: items that are separated by commas.
func (p *parser) arguments(closer kind, item func()) {
	for more := p.toArgument() && !p.at(closer); more; {
		item()
		more = p.anotherArgument(closer)
	}
	p.close(closer)
}

// toArgument moves past line ends, and reports whether more can follow. A declaration cannot: < is never closed for it.
func (p *parser) toArgument() bool {
	next := p.pastNewlines(p.pos)
	if next > p.pos && (p.tokens[p.pos].broken || p.kindAt(next) == tAt || p.kindAt(next+1) == tName && isKeyword(p.wordAt(next))) {
		return false
	}
	p.pos = next
	return !p.at(tEnd)
}

func (p *parser) anotherArgument(closer kind) bool {
	switch {
	case p.at(closer), p.at(tEnd):
		return false
	case p.accept(tComma):
		return p.toArgument()
	case !p.at(tNewline):
		p.report(messages.SyntaxNoSeparator, p.point())
		return true
	}
	lineEnd, after := p.point(), p.pos+1
	for p.kindAt(after) == tNewline && p.followsComment(after) {
		after++
	}
	if p.kindAt(after) == tEnd || !p.toArgument() {
		return false
	}
	if p.kindAt(after) != closer {
		p.report(messages.SyntaxNoComma, lineEnd)
	}
	return !p.at(closer)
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
	for !p.at(tCloseParen) || !multiline && p.tokens[p.pos].supplied {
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
	if g.closed = p.require(tCloseParen); !g.closed {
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
