package format

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/syntax/builder"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
)

// Line returns an expression of a draft on one line, without comments, for an edit of existing text.
func Line(x ast.Expr) string {
	b := newWalker(&ast.File{}, "")
	b.free, b.oneLine = true, true
	b.expr(builder.Complete(x))
	return style{width: math.MaxInt32}.print(b.pieces, 0)
}

// isCopy reports whether the walker, in generated code, has come to a node that it can take from the source.
func (b *walker) isCopy(n ast.Node) bool { return b.free && !b.oneLine && b.draft.IsParsed(n) }

// enters starts to follow the source if a node is a copy.
func (b *walker) enters(n ast.Node) bool {
	if !b.isCopy(n) {
		return false
	}
	b.file, b.pos, b.free = b.draft.Source, int(n.Span().Start), false
	b.comments = b.file.Comments[b.draft.CommentFrom(n.Span().Start):b.draft.CommentFrom(n.Span().End)]
	return true
}

func (b *walker) leave() { b.file, b.pos, b.comments, b.free = &ast.File{}, 0, nil, true }

// visible is spelling.Escape with the other control characters spelled out too, as editors and terminals act on them.
func visible(text string) string {
	if text = spelling.Escape(text); !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) {
			fmt.Fprintf(&out, `\u{%X}`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// spell lays out a generated name or literal.
func (b *walker) spell(node ast.Node) {
	switch n := node.(type) {
	case *ast.Int:
		b.text(strconv.FormatUint(n.Value, 10))
	case *ast.Bool:
		b.text(strconv.FormatBool(n.Value))
	case *ast.Null:
		b.text("null")
	case *ast.String:
		g, outer := b.open(), b.oneLine
		b.text("'" + visible(n.Head))
		for _, hole := range n.Holes {
			b.text("${")
			b.oneLine = true
			b.expr(hole.X)
			b.text("}" + visible(hole.After))
		}
		b.text("'")
		b.close(g, 0)
		b.pieces[g.index].kind, b.oneLine = openFlat, outer
	default:
		b.text(builder.LabelOf(n).Text)
	}
}
