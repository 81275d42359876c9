package format

import (
	"strings"

	"github.com/bicepx/bicepx/ast"
)

// Commas are layout: a list's style puts them back.
const (
	blanks    = " \t,"
	allBlanks = blanks + "\r\n"
)

func (b *walker) skip(set string) {
	for source := b.file.Source; b.pos < len(source) && source[b.pos] <= ',' && strings.IndexByte(set, source[b.pos]) >= 0; {
		b.pos++
	}
}

func (b *walker) atComment() bool {
	return len(b.comments) > 0 && int(b.comments[0].Range.Start) == b.pos
}

// comment reads the comment at the walker's position.
func (b *walker) comment() string {
	comment := b.comments[0]
	b.comments, b.pos = b.comments[1:], int(comment.Range.End)
	text := b.file.Text(comment.Range)
	switch comment.Kind {
	case ast.LineComment:
		return text
	case ast.BlockComment:
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
		return strings.ReplaceAll(text, "\n", b.newline)
	default:
		return strings.Join(strings.Fields(text), " ")
	}
}

// reach moves to the next token, laying out the comments before it.
func (b *walker) reach() {
	for b.skip(allBlanks); b.atComment(); b.skip(allBlanks) {
		b.text(b.comment())
		b.space()
	}
}

// lineEnd returns the line end at the walker's position, or "".
func (b *walker) lineEnd() string {
	switch rest := b.file.Source[b.pos:]; {
	case strings.HasPrefix(rest, "\r\n"):
		return rest[:2]
	case rest != "" && (rest[0] == '\n' || rest[0] == '\r'):
		return rest[:1]
	}
	return ""
}

// restOfLine reads the comments up to the end of the line, and the line's end. If a token comes first, it reads nothing.
func (b *walker) restOfLine() (comments string, ok bool) {
	pos, pending := b.pos, b.comments
	var found []string
	for b.skip(blanks); b.atComment(); b.skip(blanks) {
		found = append(found, b.comment())
	}
	if end := b.lineEnd(); end != "" || b.pos == len(b.file.Source) && found != nil {
		b.pos += len(end)
		return strings.Join(found, " "), true
	}
	b.pos, b.comments = pos, pending
	return "", false
}

// commentLines lays out the lines of comments before the next token, and drops blank ones.
func (b *walker) commentLines(before, after func()) {
	for comments, ok := b.restOfLine(); ok; comments, ok = b.restOfLine() {
		if comments != "" {
			before()
			b.text(comments)
			b.breaks++
			after()
		}
	}
}

// breakAfterComments lays out the comments before the next token on lines of their own, then a place to break.
func (b *walker) breakAfterComments(flat string) {
	b.commentLines(b.hardLine, func() {})
	b.line(flat)
}

// commentLineBefore reports whether there are both a comment and a line end on the way to an offset.
func (b *walker) commentLineBefore(offset int32) bool {
	return len(b.comments) > 0 && b.comments[0].Range.Start < offset &&
		strings.ContainsAny(b.file.Source[min(b.pos, int(offset)):offset], "\r\n")
}
