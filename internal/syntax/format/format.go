// Package format lays out Bicep source as Microsoft's formatter does, arms included.
//
// A walker goes through the tree and the source together, so that it meets every comment, and makes a flat list of pieces:
// text, places where a line may break, and the groups that break together. The printer keeps a group on one line if it
// fits. What comes out is parsed again, and refused unless its tree and comments are those that went in.
//
// It prints the drafts of package builder too. There the walker follows the source only within what is copied from it.
package format

import (
	"errors"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/syntax/builder"
	"github.com/bicepx/bicepx/parser"
)

// ErrUnsafe means that the layout would have changed the program or lost a comment.
var ErrUnsafe = errors.New("the formatter cannot lay it out without changing its meaning or its comments")

// ErrTooLarge means that the compiler could not read the formatted file.
var ErrTooLarge = errors.New("formatted, it would be larger than the limit of 64 MB")

// A list that was broken for its width counts as broken by its author from then on, which can change the layout around
// it. So a layout is repeated until it stands.
const maxRounds = 8

// File returns the formatted text of a tree that was parsed without errors.
func File(tree *ast.File, options config.Formatting) (string, error) {
	style, current := newStyle(options), tree
	for range maxRounds {
		text, err := style.text(newWalker(current, style.newline), current.Decls)
		if err != nil {
			return "", err
		}
		if text == current.Source {
			break
		}
		next, problems := parser.Parse(tree.Path, text)
		if len(problems) > 0 {
			return "", ErrUnsafe
		}
		current = next
	}
	if current != tree && !same(tree, current) {
		return "", ErrUnsafe
	}
	return current.Source, nil
}

// Draft returns the formatted text of a generated file, with all comments of its source.
func Draft(draft *builder.File, options config.Formatting) (string, error) {
	style := newStyle(options)
	// Nothing below keeps the draft, so its memory is free by the time its text is parsed.
	path, key, sized := draft.Path, builder.Key(draft.Decls...), &ast.File{}
	for _, decl := range draft.Decls {
		ast.Inspect(decl, func(ast.Node) bool { sized.Nodes++; return true })
	}
	b := newWalker(sized, style.newline)
	b.draft, b.free = draft, true
	text, err := style.text(b, draft.Commented())
	if err != nil {
		return "", err
	}
	tree, problems := parser.Parse(path, text)
	if len(problems) > 0 || builder.Key(tree.Decls...) != key {
		return "", ErrUnsafe
	}
	return File(tree, options)
}

func (s style) text(b *walker, decls []ast.Decl) (string, error) {
	if b.decls(decls); b.lost {
		return "", ErrUnsafe
	}
	text := s.print(b.pieces, len(b.file.Source))
	if len(text) > source.MaxSize {
		return "", ErrTooLarge
	}
	return text, nil
}

// same reports whether two files differ in layout alone.
func same(a, b *ast.File) bool {
	return builder.Key(a.Decls...) == builder.Key(b.Decls...) &&
		slices.EqualFunc(a.Comments, b.Comments, func(x, y ast.Comment) bool {
			before, after := a.Text(x.Range), b.Text(y.Range)
			return before == after || slices.Equal(strings.Fields(before), strings.Fields(after))
		})
}
