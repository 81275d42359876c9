package format

import (
	"math"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// walker turns a tree into pieces.
type walker struct {
	file     *ast.File
	newline  string
	pos      int           // in the source, after the last token or comment that was laid out
	comments []ast.Comment // those still to come
	lost     bool          // the source was not what the tree says

	draft   *builder.File // or nil
	free    bool          // the node in hand is generated, so there is no source to follow
	oneLine bool          // it must stay on its line, as in an interpolation

	pieces  []piece
	width   int  // of all the pieces, were they on one line
	breaks  int  // how many things so far force the groups around them to break
	hanging int  // the width up to the current group's first hanging argument
	atEnd   bool // a comment has ended the line
}

const noHanging = math.MaxInt

func newWalker(file *ast.File, newline string) *walker {
	pieces := make([]piece, 0, 4*file.Nodes+2*len(file.Comments))
	return &walker{file: file, newline: newline, comments: file.Comments, hanging: noHanging, pieces: pieces}
}

func (b *walker) decls(decls []ast.Decl) {
	lines := sequence{walker: b, separator: piece{kind: hardLine}}
	for _, decl := range decls {
		if lines.entry(decl) {
			b.decl(decl)
		}
	}
	lines.finish()
}

func (b *walker) add(kind pieceKind) { b.pieces = append(b.pieces, piece{kind: kind}) }

func (b *walker) text(text string) {
	width := widthOf(text)
	b.pieces = append(b.pieces, piece{kind: plainText, text: text, width: int32(width)})
	b.width += width
	b.atEnd = false
}

func (b *walker) space() {
	b.add(space)
	b.width++
}

// line is a place where a group breaks. On one line it shows as flat.
func (b *walker) line(flat string) {
	b.pieces = append(b.pieces, piece{kind: line, text: flat})
	b.width += len(flat)
}

func (b *walker) hardLine() {
	b.add(hardLine)
	b.breaks++
}

// group is the walker's state where a group began.
type group struct{ index, width, breaks, hanging int }

func (b *walker) open() group {
	g := group{len(b.pieces), b.width, b.breaks, b.hanging}
	b.hanging = noHanging
	b.add(openGroup)
	return g
}

// close ends a group, which is broken if more than the excused number of things in it force that.
func (b *walker) close(g group, excused int) (broken bool) {
	broken = b.breaks-g.breaks > excused
	if broken {
		b.pieces[g.index].kind = openBroken
	}
	b.pieces[g.index].width = int32(min(b.width, b.hanging) - g.width)
	b.hanging = min(b.hanging, g.hanging)
	b.add(closeGroup)
	return broken
}

// indented lays out a group whose later lines are indented. A comment at its very end does not break it.
func (b *walker) indented(content func()) {
	g := b.open()
	b.add(indent)
	content()
	b.add(outdent)
	if b.atEnd {
		b.close(g, 1)
	} else {
		b.close(g, 0)
	}
}

// token lays out the next token of the source, after the comments before it. The comments after it go with what follows.
func (b *walker) token(text string) {
	if b.reach(); b.free {
		b.text(text)
		return
	}
	if !strings.HasPrefix(b.file.Source[b.pos:], text) {
		b.lost = true
		return
	}
	b.pos += len(text)
	b.text(text)
}

// word is token for one that can end an expression, and so keeps the comments after it on its line.
func (b *walker) word(text string) {
	b.token(text)
	for len(b.comments) > 0 && b.comments[0].Range.Start < int32(b.pos) {
		b.comments = b.comments[1:] // inside an interpolation
	}
	for b.skip(" \t"); b.atComment(); b.skip(" \t") {
		b.space()
		if b.comments[0].Kind == ast.BlockComment {
			b.text(b.comment())
			continue
		}
		b.pieces = append(b.pieces, piece{kind: lineComment, text: b.comment()})
		b.width--
		b.breaks++
		b.atEnd = true
	}
}

// verbatim lays out a name or a literal. Line ends in a multi-line string are part of its value, and stay.
func (b *walker) verbatim(n ast.Node) {
	if b.free {
		b.spell(n)
	} else {
		b.word(b.file.Text(n.Span()))
	}
}

// keyword lays out a word with a space on each side.
func (b *walker) keyword(text string) {
	b.space()
	b.word(text)
	b.space()
}

// operator lays out a token with a space on each side.
func (b *walker) operator(text string) {
	b.space()
	b.leading(text)
}

// leading lays out a token with a space after it.
func (b *walker) leading(text string) {
	b.token(text)
	b.space()
}
