package parser

import (
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

func (p *parser) atString() bool { return p.at(tString) || p.at(tStringHead) }

// stringLiteral never fails. It gives a Bad node for a string that the scanner has reported, unless it has holes.
func (p *parser) stringLiteral() ast.Expr {
	m, piece := p.mark(), p.next()
	start, style := piece.start, styleOf(p.text(piece))
	head, holes := p.pieceValue(piece, style), p.holeList.begin()
	for piece.kind == tStringHead || piece.kind == tStringMiddle {
		x := p.interpolation()
		if piece = (token{broken: true}); !p.atLineEnd() {
			piece = p.next()
		}
		p.holeList.add(ast.Hole{X: x, After: p.pieceValue(piece, style)})
	}
	list := p.holeList.end(holes)
	if piece.broken && list == nil {
		return p.bad(m)
	}
	return p.strings.put(ast.String{Base: p.base(start), Head: head, Holes: list, Multiline: style.multiline})
}

func (p *parser) interpolation() ast.Expr {
	m := p.mark()
	x := p.exprOr(noCollections, false, toHoleEnd)
	if toHoleEnd.has(p.kind()) {
		return x
	}
	extra := p.mark()
	p.advanceTo(toHoleEnd)
	p.report(messages.SyntaxAfterHole, p.bad(extra).Range)
	return p.bad(m)
}

func styleOf(first string) hole {
	dollars := strings.IndexByte(first, '\'')
	return hole{multiline: strings.HasPrefix(first[dollars:], tripleQuote), dollars: dollars}
}

// pieceValue returns the text between a piece's delimiters.
func (p *parser) pieceValue(piece token, style hole) string {
	if piece.broken {
		return ""
	}
	first, last := piece.kind == tString || piece.kind == tStringHead, piece.kind == tString || piece.kind == tStringTail
	quote, dollars := len("'"), len("$")
	if style.multiline {
		quote, dollars = len(tripleQuote), style.dollars
	}
	opener, closer := len("}"), dollars+len("{")
	if first {
		opener = style.dollars + quote
	}
	if last {
		closer = quote
	}
	text := p.text(piece)
	// After an error in an interpolation, the piece may be another string's, with other delimiters.
	text = text[opener:max(opener, len(text)-closer)]
	switch {
	case piece.escaped && !style.multiline:
		return unescape(text)
	case style.multiline && first:
		return strings.TrimPrefix(strings.TrimPrefix(text, "\r"), "\n")
	}
	return text
}
