package navigate

import (
	"path/filepath"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/editor/cursor"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// Place is a piece of a file.
type Place struct {
	Path string
	Tree *ast.File // nil for a file that is no Bicep; the place is then its start
	Span ast.Span
	// Declares is set where the name is declared.
	Declares bool
}

func placeIn(file *model.File, span ast.Span) *Place {
	return &Place{Path: file.Path, Tree: file.Tree, Span: span}
}

// Definition returns where the name or path at an offset leads, or nil.
func Definition(file *model.File, offset int32) *Place {
	n := cursor.Node(file.Tree, offset)
	if n == nil {
		return nil
	}
	if target := Resolve(file, n); target != nil {
		switch target = target.Original(); {
		case target.Symbol == nil:
			return placeIn(target.File, ast.Span{})
		case target.Symbol.Decl == nil:
			return nil
		}
		return placeIn(target.File, target.Symbol.At)
	}
	if target := Linked(file, n); target != nil {
		return placeIn(target, ast.Span{})
	}
	if owner := Owner(file, n); owner != nil {
		origin := OriginOf(file, owner)
		if field := origin.Fields()[cursor.Name(n)]; field != nil {
			return placeIn(origin.File, field.Key.Span())
		}
		if property := origin.Literal.Property(cursor.Name(n)); property != nil {
			return placeIn(origin.File, property.Key.Span())
		}
	}
	if call, ok := file.Parent(n).(*ast.Call); ok && LoadsFile(file, call) && call.Args[0] == n && file.Calls[call].Value != nil {
		if written, known := file.Constant(call.Args[0]); known {
			return &Place{Path: filepath.Join(filepath.Dir(file.Path), written)}
		}
	}
	return nil
}

// Linked returns the file that a node names as the path of a declaration or arm, or nil.
func Linked(file *model.File, path ast.Node) *model.File {
	if link := file.Parent(path); model.PathOf(link) == path {
		return file.Targets[link]
	}
	return nil
}

// LoadsFile reports whether a call's first argument is the path of a file.
func LoadsFile(file *model.File, call *ast.Call) bool {
	function := cursor.Builtin(file, call)
	return function != nil && len(call.Args) > 0 && strings.HasPrefix(function.Name, "load") && function.Name != "loadDirectoryFileInfo"
}
