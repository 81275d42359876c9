package format

import (
	"strings"
	"unicode/utf16"

	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/config"
)

type pieceKind uint8

const (
	nothing pieceKind = iota
	plainText
	space       // dropped at the end of a line
	lineComment // after code; it has no width
	ifBroken    // text that only a broken group shows
	line        // a line end in a broken group, and its text in a flat one
	hardLine
	indent // of a broken group only
	outdent
	openGroup  // flat if its width fits the line; what follows it does not count
	openBroken // broken, even inside a flat group
	openFlat
	closeGroup
)

type piece struct {
	text  string
	width int32
	kind  pieceKind
}

// widthOf counts UTF-16 code units, as columns do.
func widthOf(text string) int {
	width := 0
	for _, r := range text {
		width += utf16.RuneLen(r)
	}
	return width
}

// MaxIndentSize is the most spaces that one level is indented by.
const MaxIndentSize = 1000

type style struct {
	indent, newline string
	width           int
	finalNewline    bool
}

func newStyle(options config.Formatting) style {
	s := style{indent: "\t", newline: "\n", width: options.Width, finalNewline: options.InsertFinalNewline}
	if !strings.EqualFold(options.IndentKind, "Tab") {
		s.indent = strings.Repeat(" ", min(max(options.IndentSize, 0), MaxIndentSize))
	}
	switch strings.ToUpper(options.NewlineKind) {
	case "CRLF":
		s.newline = "\r\n"
	case "CR":
		s.newline = "\r"
	}
	return s
}

type printer struct {
	style
	out           strings.Builder
	level, column int
	// White space waits for the text after it.
	indents, spaces int
}

// print stops once the text is larger than a source may be.
func (s style) print(pieces []piece, sizeHint int) string {
	p := printer{style: s}
	p.out.Grow(sizeHint + sizeHint/16)
	flat, outer := false, []bool(nil)
	for _, piece := range pieces {
		if p.out.Len() > source.MaxSize {
			break
		}
		switch piece.kind {
		case openGroup:
			flat, outer = flat || p.column+int(piece.width) <= s.width, append(outer, flat)
		case openBroken, openFlat:
			flat, outer = piece.kind == openFlat, append(outer, flat)
		case closeGroup:
			flat, outer = outer[len(outer)-1], outer[:len(outer)-1]
		default:
			p.put(piece, flat)
		}
	}
	if s.finalNewline {
		p.out.WriteString(s.newline)
	}
	return p.out.String()
}

func (p *printer) put(piece piece, flat bool) {
	switch kind := piece.kind; {
	case kind == plainText, kind == lineComment, kind == ifBroken && !flat:
		p.write(piece.text, int(piece.width))
	case kind == space:
		p.spaces++
		p.column++
	case kind == hardLine, kind == line && !flat:
		p.out.WriteString(p.newline)
		p.indents, p.spaces, p.column = p.level, 0, p.level*len(p.indent)
	case kind == line && piece.text != "":
		p.write(piece.text, len(piece.text))
	case kind == indent && !flat:
		p.level++
	case kind == outdent && !flat:
		p.level--
	}
}

func (p *printer) write(text string, width int) {
	for ; p.indents > 0; p.indents-- {
		p.out.WriteString(p.indent)
	}
	for ; p.spaces > 0; p.spaces-- {
		p.out.WriteByte(' ')
	}
	p.out.WriteString(text)
	p.column += width
}
