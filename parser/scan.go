package parser

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

const maxNameLength = 255

// scanner cuts a source into tokens and comments. It never fails: what it cannot read becomes a stray token.
type scanner struct {
	source   string
	valid    bool // the source is all UTF-8
	tokens   []token
	comments []ast.Comment
	errors   []diag.Diagnostic
	holes    []hole   // the interpolations that are open, innermost last
	open     [3][]int // the positions of the braces, parentheses and brackets that are open
}

func spanOf(start, end int) ast.Span { return ast.Span{Start: int32(start), End: int32(end)} }

func (s *scanner) report(message *messages.Message, start, end int, args ...string) {
	if len(s.errors) <= maxErrors {
		s.errors = append(s.errors, message.At(spanOf(start, end), args...))
	}
}

func (s *scanner) add(k kind, start, end int) int {
	s.tokens = append(s.tokens, token{kind: k, start: int32(start), end: int32(end)})
	return end
}

// byteAt returns 0 past the end.
func (s *scanner) byteAt(i int) byte {
	if i < len(s.source) {
		return s.source[i]
	}
	return 0
}

func (s *scanner) scan() {
	source := s.source
	s.valid = utf8.ValidString(source)
	for i := 0; i < len(source); {
		switch c := source[i]; {
		case c == ' ' || c == '\t':
			i++
		case isLetter(c):
			i = s.name(i)
		case isLineEnd(c):
			i = s.lineEnds(i)
		case isDigit(c):
			end := i + 1
			for isDigit(s.byteAt(end)) {
				end++
			}
			i = s.add(tInt, i, end)
		default:
			i = s.symbol(i)
		}
	}
	s.endHoles(messages.SyntaxStringAtEnd, len(source))
	s.add(tEnd, len(source), len(source))
}

func isLetter(c byte) bool  { return (c|0x20)-'a' < 26 || c == '_' }
func isDigit(c byte) bool   { return c-'0' < 10 }
func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

func (s *scanner) name(start int) int {
	source, end := s.source, start+1
	for end < len(source) && (isLetter(source[end]) || isDigit(source[end])) {
		end++
	}
	switch source[start:end] {
	case "true":
		return s.add(tTrue, start, end)
	case "false":
		return s.add(tFalse, start, end)
	case "null":
		return s.add(tNull, start, end)
	}
	if end-start > maxNameLength {
		s.report(messages.SyntaxLongName, start, end)
	}
	return s.add(tName, start, end)
}

// endHoles ends the strings whose interpolations are still open.
func (s *scanner) endHoles(message *messages.Message, at int) {
	if len(s.holes) > 0 {
		s.report(message, at, at)
	}
	for _, open := range s.holes {
		if !open.spoiled {
			s.tokens = append(s.tokens, token{kind: tStringTail, start: int32(at), end: int32(at), broken: true})
		}
	}
	s.holes = s.holes[:0]
}

func (s *scanner) lineEnds(start int) int {
	s.endHoles(messages.SyntaxStringAtLineEnd, start)
	end := start + 1
	for isLineEnd(s.byteAt(end)) {
		end++
	}
	return s.add(tNewline, start, end)
}

// symbol scans what is neither a word, a number nor white space.
func (s *scanner) symbol(i int) int {
	switch next := s.byteAt(i + 1); s.source[i] {
	case '\'', '$':
		if end, ok := s.openString(i); ok {
			return end
		}
	case '{':
		if len(s.holes) > 0 {
			// An interpolation cannot hold an object, so no later brace on the line is taken to close it.
			s.holes = append(s.holes, hole{spoiled: true})
		}
	case '}':
		if len(s.holes) > 0 && !s.holes[len(s.holes)-1].spoiled {
			return s.resumeString(i)
		}
	case '/':
		if next == '/' || next == '*' {
			return s.comment(i)
		}
	case '#':
		if end, ok := s.directive(i); ok {
			return end
		}
	case '.':
		if next == '.' && s.byteAt(i+2) == '.' {
			return s.add(tEllipsis, i, i+3)
		}
	case '?', ':', '!', '<', '>', '=', '&', '|':
		if next == ' ' { // as after most of them, which spares the search
			break
		}
		if k := slices.Index(pairs[:], s.source[i:min(i+2, len(s.source))]); k >= 0 {
			return s.add(kind(k), i, i+2)
		}
	}
	if k := punctuation[s.source[i]]; k != tEnd {
		if isBracket(k) {
			s.count(k)
		}
		return s.add(k, i, i+1)
	}
	return s.stray(i)
}

var punctuation = [256]kind{
	'{': tOpenBrace, '}': tCloseBrace, '(': tOpenParen, ')': tCloseParen, '[': tOpenBracket, ']': tCloseBracket,
	'@': tAt, ',': tComma, '.': tDot, '?': tQuestion, ':': tColon, ';': tSemicolon, '=': tAssign, '|': tPipe,
	'^': tCaret, '!': tBang, '*': tStar, '/': tSlash, '%': tPercent, '+': tPlus, '-': tMinus, '<': tLess, '>': tGreater,
}

var pairs = [...]string{
	tDoubleColon: "::", tArrow: "=>", tLessOrEqual: "<=", tGreaterOrEqual: ">=", tEqual: "==", tNotEqual: "!=",
	tEqualIgnoreCase: "=~", tNotEqualIgnoreCase: "!~", tAnd: "&&", tOr: "||", tCoalesce: "??",
}

func (s *scanner) stray(start int) int {
	r, size := utf8.DecodeRuneInString(s.source[start:])
	end := start + size
	for r == '$' && s.byteAt(end) == '$' {
		end++
	}
	message := messages.SyntaxStrayCharacter
	switch {
	case r == '"':
		message = messages.SyntaxDoubleQuote
	case r == utf8.RuneError && size == 1:
		message = messages.SyntaxInvalidUTF8
	case unicode.Is(unicode.Quotation_Mark, r):
		message = messages.SyntaxCurlyQuote
	case unicode.Is(unicode.Zs, r) || r == '\u200b' || r == '\ufeff':
		message = messages.SyntaxOddSpace
	}
	if len(s.errors) <= maxErrors {
		s.report(message, start, end, describe(r))
	}
	return s.add(tStray, start, end)
}

func describe(r rune) string {
	if r > ' ' && r <= '~' {
		return `"` + string(r) + `"`
	}
	return fmt.Sprintf("%#U", r)
}

func (s *scanner) comment(start int) int {
	rest := s.source[start+2:]
	form, length := ast.LineComment, len(rest)
	if s.source[start+1] == '/' {
		if n := strings.IndexAny(rest, "\r\n"); n >= 0 {
			length = n
		}
	} else if n := strings.Index(rest, "*/"); n >= 0 {
		form, length = ast.BlockComment, n+2
	} else {
		form = ast.BlockComment
		s.report(messages.SyntaxOpenComment, start, len(s.source))
	}
	end := start + 2 + length
	s.comments = append(s.comments, ast.Comment{Range: spanOf(start, end), Kind: form})
	return end
}

var directives = [...]struct {
	keyword string
	kind    ast.CommentKind
}{
	{"#disable-next-line", ast.DisableNextLine},
	{"#disable-diagnostics", ast.DisableDiagnostics},
	{"#restore-diagnostics", ast.RestoreDiagnostics},
}

// directive scans a directive up to its last code. Only white space may come before it on its line.
func (s *scanner) directive(start int) (end int, ok bool) {
	if before := strings.TrimRight(s.source[:start], " \t"); before != "" && !isLineEnd(before[len(before)-1]) {
		return 0, false
	}
	for _, d := range directives {
		if !strings.HasPrefix(s.source[start:], d.keyword) {
			continue
		}
		end = start + len(d.keyword)
		i := end
		for c := s.byteAt(i); isLetter(c) || isDigit(c) || c == '-' || c == ' ' || c == '\t'; c = s.byteAt(i) {
			if i++; c != ' ' && c != '\t' {
				end = i
			}
		}
		if end == start+len(d.keyword) {
			s.report(messages.SyntaxDirectiveNoCodes, i, i)
		}
		s.comments = append(s.comments, ast.Comment{Range: spanOf(start, end), Kind: d.kind})
		return end, true
	}
	return 0, false
}

// lineStarts returns the offset of each line. A line ends with LF, CRLF or a lone CR.
func lineStarts(source string) []int32 {
	starts := make([]int32, 1, strings.Count(source, "\n")+1)
	if strings.Contains(source, "\r") {
		for i := range len(source) {
			if source[i] == '\n' || source[i] == '\r' && !strings.HasPrefix(source[i+1:], "\n") {
				starts = append(starts, int32(i+1))
			}
		}
		return starts
	}
	for i := 0; ; {
		n := strings.IndexByte(source[i:], '\n')
		if n < 0 {
			return starts
		}
		i += n + 1
		starts = append(starts, int32(i))
	}
}
