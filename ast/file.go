package ast

import (
	"slices"
	"unicode/utf16"
)

// File is one parsed file.
type File struct {
	Path     string
	Source   string // UTF-8, without a byte-order mark
	Params   bool   // a .bicepparam file
	Decls    []Decl
	Comments []Comment // in source order
	Lines    []int32   // the offset at which each line starts
	Nodes    int       // one more than the highest ID
}

// Text returns the source that a span covers.
func (f *File) Text(s Span) string { return f.Source[s.Start:s.End] }

// Line returns the line of an offset, counted from 1.
func (f *File) Line(offset int32) int {
	line, exact := slices.BinarySearch(f.Lines, offset)
	if exact {
		return line + 1
	}
	return line
}

// Position returns the line and column of an offset, counted from 1. Columns count UTF-16 code units.
func (f *File) Position(offset int32) (line, column int) {
	line, column = f.Line(offset), 1
	for _, r := range f.Source[f.Lines[line-1]:offset] {
		column += utf16.RuneLen(r)
	}
	return line, column
}
