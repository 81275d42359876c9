// Package outline gives the structure of files: their declarations, what folds, and what each word is.
package outline

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/editor/cursor"
	"github.com/bicepx/bicepx/internal/editor/project"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/parser"
)

// Symbol is a declaration, or a field of a declared type.
type Symbol struct {
	Name     string
	Keyword  string // empty for a field
	Detail   string // its type or path
	Span, At ast.Span
	Children []Symbol
}

// Symbols returns the declarations of a file that have a name.
func Symbols(tree *ast.File) (symbols []Symbol) {
	for _, decl := range tree.Decls {
		symbols = appendSymbols(symbols, tree, decl)
	}
	return symbols
}

func appendSymbols(symbols []Symbol, tree *ast.File, root ast.Node) []Symbol {
	ast.Inspect(root, func(n ast.Node) bool {
		name, detail := heading(n)
		if strings.TrimSpace(cursor.Name(name)) == "" {
			return true
		}
		symbol := Symbol{Name: cursor.Name(name), Span: n.Span(), At: name.Span()}
		if decl, ok := n.(ast.Decl); ok {
			symbol.Keyword = tree.Text(cursor.Keyword(decl))
		}
		if detail != nil && tree.Line(detail.Span().Start) == tree.Line(detail.Span().End) {
			symbol.Detail = tree.Text(detail.Span())
		}
		if symbol.Keyword == "resource" || symbol.Keyword == "type" || symbol.Keyword == "" {
			ast.Children(n, func(child ast.Node) { symbol.Children = appendSymbols(symbol.Children, tree, child) })
		}
		symbols = append(symbols, symbol)
		return false
	})
	return symbols
}

// heading returns the name that a node declares and what says more about it. Either may be nil.
func heading(n ast.Node) (name, detail ast.Node) {
	switch n := n.(type) {
	case *ast.Param:
		return n.Name, n.Type
	case *ast.Var:
		return n.Name, n.Type
	case *ast.Output:
		return n.Name, n.Type
	case *ast.TypeDecl:
		return n.Name, n.Type
	case *ast.Field:
		return n.Key, n.Type
	case *ast.Func:
		return n.Name, n.Result
	case *ast.Resource:
		return n.Name, n.Type
	case *ast.Module:
		return n.Name, model.PathOf(n)
	case *ast.Test:
		return n.Name, n.Path
	case *ast.Metadata:
		return n.Name, nil
	case *ast.Assert:
		return n.Name, nil
	case *ast.Assignment:
		return n.Name, nil
	}
	return nil, nil
}

// Found is a declaration somewhere in a project.
type Found struct {
	Name, Keyword, Path string
	Start, End          diag.Position // of the name; without offsets
}

// Index searches a project's declarations, and keeps those of each file until its text changes. Its zero value is ready.
type Index struct {
	mutex sync.Mutex
	files map[string]indexed
}

type indexed struct {
	digest uint64
	found  []Found
}

// MostFound is how many declarations a search returns.
const MostFound = 500

// Search returns the declarations whose names have the letters of a query in order, the closest first.
func (x *Index) Search(ctx context.Context, snapshot *project.Snapshot, query string) ([]Found, error) {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	var mutex sync.Mutex
	files := make(map[string]indexed, len(x.files))
	err := snapshot.Each(ctx, func(path, text string) {
		file := x.files[path]
		if digest := xxhash.Sum64String(text); digest != file.digest {
			tree, _ := parser.Parse(path, text)
			file = indexed{digest, flatten(nil, tree, Symbols(tree))}
		}
		mutex.Lock()
		defer mutex.Unlock()
		files[path] = file
	})
	for path, file := range x.files { // a search that was cancelled keeps what it did not get to
		if _, seen := files[path]; !seen && err != nil {
			files[path] = file
		}
	}
	if x.files = files; err != nil {
		return nil, err
	}
	var byCloseness [4][]Found
	query = strings.ToLower(query)
	for _, file := range files {
		for _, found := range file.found {
			if rank, matches := closeness(strings.ToLower(found.Name), query); matches {
				byCloseness[rank] = append(byCloseness[rank], found)
			}
		}
	}
	var all []Found
	for i := 0; i < len(byCloseness) && len(all) < MostFound; i++ {
		slices.SortFunc(byCloseness[i], func(a, b Found) int {
			return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Path, b.Path), a.Start.Line-b.Start.Line)
		})
		all = append(all, byCloseness[i]...)
	}
	return all[:min(len(all), MostFound)], nil
}

// flatten copies the names, so that the index does not keep the texts alive.
func flatten(all []Found, tree *ast.File, symbols []Symbol) []Found {
	for _, symbol := range symbols {
		if symbol.Keyword != "" {
			found := Found{Name: strings.Clone(symbol.Name), Keyword: strings.Clone(symbol.Keyword), Path: tree.Path}
			found.Start.Line, found.Start.Column = tree.Position(symbol.At.Start)
			found.End.Line, found.End.Column = tree.Position(symbol.At.End)
			all = flatten(append(all, found), tree, symbol.Children)
		}
	}
	return all
}

func closeness(name, query string) (rank int, matches bool) {
	switch at := strings.Index(name, query); {
	case name == query:
		return 0, true
	case at >= 0:
		return 1 + min(at, 1), true
	}
	for _, letter := range query {
		if _, name, matches = strings.Cut(name, string(letter)); !matches {
			break
		}
	}
	return 3, matches
}
