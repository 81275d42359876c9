package model

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// Origin is where a generated file comes from. The tree of such a file has no text, so its spans tell only order and
// nesting.
type Origin struct {
	File      *File // the one that was lowered
	Draft     *builder.File
	Originals builder.Originals
}

// Place returns where a user can see a span: in a generated file, that is at what its node stands for.
func (f *File) Place(span ast.Span) (*File, ast.Span) {
	if f.Origin == nil {
		return f, span
	}
	if original := f.Origin.Originals[span.End]; original != nil {
		return f.Origin.File, original.Span()
	}
	return f.Origin.File, ast.Span{}
}
