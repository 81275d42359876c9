package builder

import (
	"path/filepath"
	"strings"

	"github.com/bicepx/bicepx/ast"
)

// File is a complete draft.
type File struct {
	Path   string
	Decls  []ast.Decl
	Source *ast.File // the parsed file that it is a new form of, or nil

	parsed []ast.Node // the nodes of Source, by number
	size   int        // about how many nodes it has
}

// NewFile completes a draft, so that its text would parse as the same tree. source may be nil.
func NewFile(path string, source *ast.File, decls ...ast.Decl) *File {
	f := &File{Path: path, Source: source}
	if source != nil {
		f.parsed = make([]ast.Node, source.Nodes)
		for _, decl := range source.Decls {
			ast.Inspect(decl, func(n ast.Node) bool { f.parsed[n.ID()] = n; return true })
		}
	}
	hidden := map[string]bool{}
	for _, decl := range decls {
		ast.Inspect(decl, func(n ast.Node) bool {
			f.size++
			for _, name := range Declared(n) {
				hidden[name.Name] = true
			}
			return true
		})
	}
	var walk func(ast.Node) ast.Node
	walk = func(n ast.Node) ast.Node {
		if f.IsParsed(n) {
			return n
		}
		return unqualified(grammatical(MapChildren(n, walk)), hidden)
	}
	for _, decl := range decls {
		f.Decls = append(f.Decls, walk(decl).(ast.Decl))
	}
	return f
}

// unqualified takes the namespace from a call that [Sys] or [Az] made, if the function is found without it.
func unqualified(n ast.Node, hidden map[string]bool) ast.Node {
	if call, ok := n.(*ast.Call); ok && !hidden[call.Name.Name] {
		if space, ok := call.Receiver.(*ast.Ident); ok && space.Range.End == 0 && (space.Name == "sys" || space.Name == "az") {
			return &ast.Call{Base: call.Base, Name: call.Name, Args: call.Args}
		}
	}
	return n
}

// original returns the node of Source that a node of the draft is, or stands for, or nil.
func (f *File) original(n ast.Node) ast.Node {
	if f.Source == nil || n.Span().End == 0 {
		return nil
	}
	return f.parsed[n.ID()]
}

// IsParsed reports whether a node of the draft is one of Source, with nothing changed in it.
func (f *File) IsParsed(n ast.Node) bool { return f.original(n) == n }

// Originals leads from a tree that [File.Tree] made back to the source. The index is the end of a span. A
// node that stands for nothing has the original of what holds it, and may have nil.
type Originals []ast.Node

// Of returns the original of a node.
func (o Originals) Of(n ast.Node) ast.Node { return o[n.Span().End] }

// Tree returns the file for the checker: each node is new, has one parent and its own number. Spans are in order, and
// nest as in a parsed file, but they count nodes: the tree has no text. What stands for nothing else stands for whole.
func (f *File) Tree(whole ast.Node) (*ast.File, Originals) {
	tree := &ast.File{Path: f.Path, Params: strings.EqualFold(filepath.Ext(f.Path), ".bicepparam")}
	originals, current := append(make(Originals, 0, 2*f.size+1), whole), whole
	var walk func(ast.Node) ast.Node
	walk = func(n ast.Node) ast.Node {
		if CommentIn(n) != nil {
			return nil
		}
		outer, start := current, len(originals)
		if original := f.original(n); original != nil {
			current = original
		}
		switch n.(type) {
		case *ast.Binary, *ast.Ternary, *ast.NonNull, *ast.Select, *ast.Index, *ast.Nested, *ast.Call, *ast.Property:
			// It starts where its first part does.
		default:
			originals = append(originals, current)
		}
		fresh, base := remade(n, walk)
		*base = ast.Base{Number: ast.ID(tree.Nodes), Range: ast.Span{Start: int32(start), End: int32(len(originals))}}
		originals, current = append(originals, current), outer
		tree.Nodes++
		return fresh
	}
	for _, decl := range f.Decls {
		if fresh := walk(decl); fresh != nil {
			tree.Decls = append(tree.Decls, fresh.(ast.Decl))
		}
	}
	return tree, originals
}
