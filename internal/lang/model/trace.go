package model

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
)

// Trace leads from a template back to the plain Bicep file that it is built from.
type Trace struct {
	Template *armexpr.Expr
	Sources  map[*armexpr.Expr]Source  // of each value that is a whole expression of the source
	IDs      map[*armexpr.Expr]*Symbol // the resource or module that a value is the id of
	Entries  []*Symbol                 // that of each of the template's resources
}

// Source is an expression in the file, or in one that it imports from.
type Source struct {
	File *File
	Node ast.Expr
}

// Tracer is what the emitter leaves in the Template of a file.
type Tracer interface {
	// Trace translates that file again.
	Trace(file *File) *Trace
}
