// Package ast is the syntax tree of .bicep and .bicepparam files.
//
// A tree is immutable once parsed, and always complete: where the text is wrong, a [Bad] node or an [Ident] with an
// empty name stands in. A field is nil only where its comment says so. Later phases keep what they learn in tables
// indexed by [ID].
package ast

// ID numbers the nodes of one file, densely from 0.
type ID int32

// Span is a range of bytes in [File.Source]. End is exclusive.
type Span struct{ Start, End int32 }

// Contains reports whether inner lies within s.
func (s Span) Contains(inner Span) bool { return s.Start <= inner.Start && inner.End <= s.End }

// Node is any part of a tree.
type Node interface {
	ID() ID
	Span() Span
	node()
}

// Base is the number and place that every node embeds.
type Base struct {
	Number ID
	Range  Span
}

// ID returns the node's number in its file.
func (b *Base) ID() ID { return b.Number }

// Span returns the text that the node covers. That of a declaration includes its decorators.
func (b *Base) Span() Span { return b.Range }

func (*Base) node() {}

// Bad stands for an expression, type, member or declaration that could not be parsed.
type Bad struct{ Base }

// Comment is a comment or a directive such as #disable-next-line, without its line end.
type Comment struct {
	Range Span
	Kind  CommentKind
}

// CommentKind tells comments and directives apart.
type CommentKind uint8

// The kinds of [Comment].
const (
	LineComment        CommentKind = iota // from // to the line's end
	BlockComment                          // from /* to */
	DisableNextLine                       // #disable-next-line CODE...
	DisableDiagnostics                    // #disable-diagnostics CODE...
	RestoreDiagnostics                    // #restore-diagnostics CODE...
)
