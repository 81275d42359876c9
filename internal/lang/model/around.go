package model

import (
	"sort"

	"github.com/bicepx/bicepx/ast"
)

// DeclaredAround returns the innermost resource or module whose declaration holds a span of the user's text, or nil.
func (f *File) DeclaredAround(span ast.Span) (found *Symbol) {
	decls := f.Tree.Decls
	at := sort.Search(len(decls), func(i int) bool { return decls[i].Span().End >= span.End })
	if at == len(decls) {
		return nil
	}
	for candidates := []*Symbol{f.SymbolOf(decls[at])}; len(candidates) > 0; {
		symbol := candidates[0]
		if candidates = candidates[1:]; symbol != nil && symbol.Block != nil && symbol.Decl.Span().Contains(span) {
			found, candidates = symbol, nil
			for _, arm := range symbol.Block.Arms {
				candidates = append(candidates, arm.Children...)
			}
		}
	}
	return found
}
