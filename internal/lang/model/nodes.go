package model

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Nodes holds what is known of each node of a tree. The checker writes it; others read it through the methods.
type Nodes struct {
	Facts []Fact // by ast.ID
	// What only some nodes have lies in lists that start with nil, since Facts are the largest thing that a build allocates.
	inner    []ast.Node
	expected []types.Type
}

// Fact is what is known about one node.
type Fact struct {
	Type   types.Type
	Symbol *Symbol

	parent   Place
	expected int32
}

// Place stands for a node that may hold others. The zero Place is the top level.
type Place int32

// NewNodes returns room for the nodes of a tree, in the proportions of real code.
func NewNodes(count int) Nodes {
	return Nodes{make([]Fact, count), make([]ast.Node, 1, count*2/3+8), make([]types.Type, 1, count/6+8)}
}

// Add notes the next node in source order, and its parent. It returns the node's own Place, which a name has none of.
func (f *Nodes) Add(n ast.Node, parent Place) Place {
	if name, ok := n.(*ast.Ident); ok {
		f.Facts[name.Number].parent = parent
		return 0
	}
	f.Facts[n.ID()].parent, f.inner = parent, append(f.inner, n)
	return Place(len(f.inner) - 1)
}

// All returns every node but the names, each before those that it holds.
func (f *Nodes) All() []ast.Node { return f.inner[1:] }

// Expect sets what Expected returns.
func (f *Nodes) Expect(x ast.Expr, want types.Type) {
	f.Facts[x.ID()].expected, f.expected = int32(len(f.expected)), append(f.expected, want)
}

// Parent returns the node that holds n, or nil for a declaration at the top level.
func (f *Nodes) Parent(n ast.Node) ast.Node { return f.inner[f.Facts[n.ID()].parent] }

// TypeOf returns the type of an expression's value, or the type that a type expression stands for. For a declaration
// or a Field that has a type expression, it is that type with what the decorators add. It is types.Error where a
// mistake kept it from being known.
func (f *Nodes) TypeOf(n ast.Node) types.Type {
	if t := f.Facts[n.ID()].Type; t != nil {
		return t
	}
	return types.Error
}

// Expected returns the type that an expression was checked against, or nil: for a resource's or module's body and
// the values in it, say, with a tagged union narrowed to the variant that the object chose.
func (f *Nodes) Expected(x ast.Expr) types.Type { return f.expected[f.Facts[x.ID()].expected] }

// SymbolOf returns the symbol that a node declares or names, or nil. Declarations, ImportItems, and the Idents that
// name locals and wildcard imports declare one. An Ident or TypeName in use, a Nested, and a Call of a user's function
// name one; so does a Select, Index, TypeSelect or Call that picks an export from a wildcard import.
func (f *Nodes) SymbolOf(n ast.Node) *Symbol { return f.Facts[n.ID()].Symbol }
