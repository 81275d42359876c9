// Package format lays out Bicep source as Microsoft's formatter does, arms included.
//
// A builder walks the tree and the source together, so that it meets every comment, and makes a flat list of pieces:
// text, places where a line may break, and the groups that break together. The printer keeps a group on one line if it
// fits. What comes out is parsed again, and refused unless its tree and comments are those that went in.
package format

import (
	"errors"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/config"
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
		pieces, ok := layOut(current, style.newline)
		if !ok {
			return "", ErrUnsafe
		}
		text := style.print(pieces, len(current.Source))
		if len(text) > source.MaxSize {
			return "", ErrTooLarge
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
