package builder

import "github.com/bicepx/bicepx/ast"

// Reviser returns a function that leads back from a tree which [File.Tree] made. Given a draft that has nodes of that
// tree, it returns the same draft with nodes of f, so that rewrites in several steps keep their originals and comments.
func (f *File) Reviser(tree *ast.File) func(ast.Node) ast.Node {
	drafts, fresh := make([]ast.Node, 0, tree.Nodes), make([]ast.Node, tree.Nodes)
	var number func(ast.Node) ast.Node // as Tree does
	number = func(n ast.Node) ast.Node {
		if CommentIn(n) == nil {
			MapChildren(n, number)
			drafts = append(drafts, n)
		}
		return n
	}
	for _, decl := range f.Decls {
		number(decl)
	}
	for _, decl := range tree.Decls {
		ast.Inspect(decl, func(n ast.Node) bool { fresh[n.ID()] = n; return true })
	}
	var revise func(ast.Node) ast.Node
	revise = func(n ast.Node) ast.Node {
		if n.Span().End == 0 {
			return MapChildren(n, revise)
		}
		draft := drafts[n.ID()]
		if n == fresh[n.ID()] {
			return draft
		}
		changed, base := remade(n, revise)
		*base = ast.Base{Number: draft.ID(), Range: draft.Span()}
		return changed
	}
	return revise
}
