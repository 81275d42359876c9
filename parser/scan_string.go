package parser

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/bicepx/bicepx/internal/lang/messages"
)

const tripleQuote = "'''"

// hole is an open interpolation, and says how its string goes on.
type hole struct {
	multiline bool
	dollars   int  // how many $ open an interpolation of a multi-line string; 0 if it has none
	spoiled   bool // stands for a { inside an interpolation
}

// openString scans a string up to its end or first interpolation. Dollars open one only before three quotes.
func (s *scanner) openString(start int) (end int, ok bool) {
	quote := start
	for s.byteAt(quote) == '$' {
		quote++
	}
	style := hole{multiline: strings.HasPrefix(s.source[quote:], tripleQuote), dollars: quote - start}
	switch {
	case style.multiline:
		return s.stringPiece(start, quote+len(tripleQuote), style, tString, tStringHead), true
	case quote == start:
		return s.stringPiece(start, start+1, style, tString, tStringHead), true
	}
	return 0, false
}

func (s *scanner) resumeString(start int) int {
	style := s.holes[len(s.holes)-1]
	s.holes = s.holes[:len(s.holes)-1]
	return s.stringPiece(start, start+1, style, tStringTail, tStringMiddle)
}

func (s *scanner) stringPiece(start, text int, style hole, closed, open kind) int {
	piece := token{start: int32(start), kind: closed}
	var end int
	var opensHole bool
	if style.multiline {
		end, opensHole = s.multilineText(&piece, text, style.dollars)
	} else {
		end, opensHole = s.quotedText(&piece, text)
	}
	if opensHole {
		piece.kind = open
		s.holes = append(s.holes, style)
	}
	if !s.valid && !utf8.ValidString(s.source[start:end]) {
		s.report(messages.SyntaxInvalidUTF8, start, end)
	}
	piece.end = int32(end)
	s.tokens = append(s.tokens, piece)
	return end
}

var endsPlainText = [256]bool{'\'': true, '$': true, '\\': true, '\n': true, '\r': true}

func (s *scanner) quotedText(piece *token, i int) (end int, opensHole bool) {
	source, unclosed := s.source, messages.SyntaxStringAtEnd
	for i < len(source) {
		c := source[i]
		if !endsPlainText[c] {
			i++
			continue
		}
		if isLineEnd(c) {
			unclosed = messages.SyntaxStringAtLineEnd
			break
		}
		switch {
		case c == '\'':
			return i + 1, false
		case c == '$' && s.byteAt(i+1) == '{':
			return i + 2, true
		case c == '$':
			i++
		case i+1 == len(source):
			unclosed = messages.SyntaxEscapeAtEnd
			i++
		default:
			_, size, problem := escape(source[i:])
			piece.escaped = true
			if problem != nil {
				piece.broken = true
				s.report(problem, i, i+size)
			}
			i += size
		}
	}
	piece.broken = true
	s.report(unclosed, int(piece.start), i)
	return i, false
}

func (s *scanner) multilineText(piece *token, i, dollars int) (end int, opensHole bool) {
	for {
		n := strings.IndexAny(s.source[i:], "'$")
		if n < 0 {
			piece.broken = true
			s.report(messages.SyntaxOpenMultiline, int(piece.start), len(s.source))
			return len(s.source), false
		}
		run := i + n
		for i = run; s.byteAt(i) == s.source[run]; {
			i++
		}
		if s.source[run] == '\'' && i-run >= len(tripleQuote) {
			return i, false
		}
		if s.source[run] == '$' && dollars > 0 && i-run >= dollars && s.byteAt(i) == '{' {
			return i + 1, true
		}
	}
}

// escape reads the escape sequence at the start of text, which has at least two bytes.
func escape(text string) (r rune, size int, problem *messages.Message) {
	if i := strings.IndexByte(`nrt\'$`, text[1]); i >= 0 {
		return rune("\n\r\t\\'$"[i]), 2, nil
	}
	if text[1] != 'u' {
		_, size = utf8.DecodeRuneInString(text[1:])
		return 0, 1 + size, messages.SyntaxUnknownEscape
	}
	digits, braced := strings.CutPrefix(text[2:], "{")
	if !braced {
		return 0, 2, messages.SyntaxBadCodePoint
	}
	rest := strings.TrimLeft(digits, "0123456789abcdefABCDEF")
	digits, size = digits[:len(digits)-len(rest)], len(text)-len(rest)
	if digits == "" || !strings.HasPrefix(rest, "}") {
		return 0, size, messages.SyntaxBadCodePoint
	}
	code, err := strconv.ParseUint(digits, 16, 32)
	if err != nil || code > unicode.MaxRune {
		return 0, size + 1, messages.SyntaxBadCodePoint
	}
	return rune(code), size + 1, nil
}

// unescape decodes text whose escapes are all valid.
func unescape(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for {
		i := strings.IndexByte(text, '\\')
		if i < 0 {
			out.WriteString(text)
			return out.String()
		}
		out.WriteString(text[:i])
		r, size, _ := escape(text[i:])
		text = text[i+size:]
		if utf16.IsSurrogate(r) && strings.HasPrefix(text, `\u`) {
			low, size, _ := escape(text)
			if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
				r, text = pair, text[size:]
			}
		}
		out.WriteRune(r)
	}
}
