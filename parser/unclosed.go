package parser

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

// Counting tells how many closers a text lacks, but not where. Layout does: a list ends before a line that is indented
// no further than the line that opened it, or before the closer of a list around it. No more closers are supplied than
// are lacking, so the layout of a text with matched brackets never matters.

func isBracket(k kind) bool { return tOpenBrace <= k && k <= tCloseBracket }
func isOpener(k kind) bool  { return isBracket(k) && (k-tOpenBrace)%2 == 0 }

// count keeps track of the brackets that are open, each kind for itself.
func (s *scanner) count(bracket kind) {
	if open := &s.open[(bracket-tOpenBrace)/2]; isOpener(bracket) {
		*open = append(*open, len(s.tokens))
	} else {
		*open = (*open)[:max(len(*open)-1, 0)]
	}
}

// opening is a list or an interpolation that has not ended yet.
type opening struct {
	closer kind
	indent int32 // of its line
}

// supplyClosers inserts and reports the closers that the tokens lack.
func (s *scanner) supplyClosers(file *ast.File) {
	lacking := slices.Concat(s.open[:]...)
	if slices.Sort(lacking); len(lacking) == 0 {
		return
	}
	var open []opening
	var owed [tAt + 1]int
	var indent int32
	p := parser{source: s.source, tokens: s.tokens}
	s.tokens = make([]token, 0, len(p.tokens)+len(lacking))
	for p.pos < len(p.tokens) {
		t, next := p.tokens[p.pos], p.pastNewlines(p.pos)
		if next > p.pos || p.pos == 0 {
			indent = p.tokens[next].start - file.Lines[file.Line(p.tokens[next].start)-1]
		}
		for len(open) > 0 && owed[open[len(open)-1].closer] > 0 && p.ends(open, next, indent) {
			closer := token{kind: open[len(open)-1].closer, start: t.start, supplied: true}
			if last := s.tokens[len(s.tokens)-1]; !last.broken && !last.supplied {
				s.report(messages.SyntaxNoCharacter, int(t.start), int(t.start), spelling(closer.kind))
			}
			// The list takes the blank lines, where a cursor may be, but not the line end before more text.
			if next > p.pos && p.kindAt(next) == tEnd {
				p.pos, t = next, p.tokens[next]
			} else if next > p.pos {
				p.pos, t = next-1, p.tokens[next-1]
				t.start += int32(len(strings.TrimSuffix(p.source[t.start:t.end-1], "\r")))
				t.broken = len(open) == 1
				p.tokens[p.pos] = t
			}
			closer.end = t.start
			s.tokens, open = append(s.tokens, closer), open[:len(open)-1]
			owed[closer.kind]--
		}
		switch {
		case isOpener(t.kind):
			open = append(open, opening{t.kind + 1, indent})
		case t.kind == tStringHead:
			open = append(open, opening{tStringTail, indent})
		case len(open) > 0 && open[len(open)-1].closer == t.kind:
			open = open[:len(open)-1]
		}
		if len(lacking) > 0 && lacking[0] == p.pos {
			owed[t.kind+1], lacking = owed[t.kind+1]+1, lacking[1:]
		}
		next = max(next, p.pos+1)
		s.tokens, p.pos = append(s.tokens, p.tokens[p.pos:next]...), next
	}
}

// ends reports whether the innermost list ends before the token at next, whose line has this indent.
func (p *parser) ends(open []opening, next int, indent int32) bool {
	list, k := open[len(open)-1], p.kindAt(next)
	switch {
	case k == list.closer:
		return next > p.pos && indent < list.indent
	case k == tEnd || k == tStringMiddle || k == tStringTail || isBracket(k) && !isOpener(k):
		return true
	case next == p.pos: // the body after if (condition
		return k == tOpenBrace && list.closer == tCloseParen && tName <= p.kindAt(next-1) && p.kindAt(next-1) <= tString
	case indent > list.indent || k == tQuestion || k == tColon || k == tPipe:
		return false
	}
	// A text that is not indented at all says nothing until its next declaration.
	word, after := p.wordAt(next), p.kindAt(next+1)
	return list.indent > open[0].indent || k == tAt || (isKeyword(word) || word == "else") && after != tColon && after != tDot && after != tNewline
}
