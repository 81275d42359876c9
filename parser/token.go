package parser

import (
	"cmp"
	"slices"

	"github.com/bicepx/bicepx/ast"
)

// kind is the class of a token. There are fewer than 64, so that a set of them is one word.
type kind uint8

const (
	tEnd     kind = iota
	tNewline      // one or more line ends with nothing between them
	tStray
	tName
	tInt
	tTrue
	tFalse
	tNull
	tString       // 'text'
	tStringHead   // 'text${
	tStringMiddle // }text${
	tStringTail   // }text'
	tOpenBrace
	tCloseBrace
	tOpenParen
	tCloseParen
	tOpenBracket
	tCloseBracket
	tAt
	tComma
	tDot
	tEllipsis
	tQuestion
	tColon
	tDoubleColon
	tSemicolon
	tAssign
	tArrow
	tPipe
	tCaret
	tBang
	tStar
	tSlash
	tPercent
	tPlus
	tMinus
	tLess
	tLessOrEqual
	tGreater
	tGreaterOrEqual
	tEqual
	tNotEqual
	tEqualIgnoreCase
	tNotEqualIgnoreCase
	tAnd
	tOr
	tCoalesce
)

// kinds is a set of token kinds.
type kinds uint64

func (s kinds) has(k kind) bool { return s&(1<<k) != 0 }

// The tokens at which skipping stops after an error.
const (
	toLineEnd kinds = 1 << tNewline
	toName          = toLineEnd | 1<<tName
	toAssign        = toLineEnd | 1<<tAssign
	toString        = toLineEnd | 1<<tString | 1<<tStringHead
	toHoleEnd       = toLineEnd | 1<<tStringMiddle | 1<<tStringTail
	toOpening       = toLineEnd | 1<<tOpenBrace
	toBrace         = toLineEnd | 1<<tCloseBrace
	toBracket       = toLineEnd | 1<<tCloseBracket
	toParen         = toLineEnd | 1<<tCloseParen
	toCloser        = toBrace | toBracket | toParen | 1<<tStringTail
	orComma   kinds = 1 << tComma
	orColon   kinds = 1 << tColon
)

type token struct {
	start, end int32
	kind       kind
	escaped    bool // a string that holds a backslash
	broken     bool // a string that the scanner has reported, and that has no value; a line end that no list goes past
	supplied   bool // a closer that the source lacks
}

func (t token) span() ast.Span { return ast.Span{Start: t.start, End: t.end} }

// spelling returns the text of a token of one or two characters.
func spelling(k kind) string { return cmp.Or(pairs[k], string(rune(slices.Index(punctuation[:], k)))) }

// binaryOperator returns what a token means between two operands. A strength of 0 means nothing.
func binaryOperator(k kind) (op ast.Operator, strength int) {
	if k < tStar {
		return 0, 0
	}
	op = ast.Multiply + ast.Operator(k-tStar) // both lists are in one order
	return op, int(strengths[k-tStar])
}

var strengths = [...]uint8{7, 7, 7, 6, 6, 5, 5, 5, 5, 4, 4, 4, 4, 3, 2, 1}
