package builder

import (
	"strconv"
	"strings"

	"github.com/bicepx/bicepx/ast"
)

// Names hands out names that capture nothing and that nothing hides. It ignores letter case, as ARM does.
type Names map[string]int // the last suffix tried

// maxStem leaves room for suffixes within Bicep's 255 characters.
const maxStem = 200

// NamesIn starts with the names that some declarations take, in any scope but a function's, which is closed.
func NamesIn(decls []ast.Decl) Names {
	names := Names{}
	for _, decl := range decls {
		ast.Inspect(decl, func(n ast.Node) bool {
			for _, name := range Declared(n) {
				names[strings.ToLower(name.Name)] = 1
			}
			_, isFunction := n.(*ast.Func)
			return !isFunction
		})
	}
	return names
}

// Fresh returns a name that nothing else has: the stem, or that with a number.
func (n Names) Fresh(stem string) string {
	stem = stem[:min(len(stem), maxStem)]
	key, name := strings.ToLower(stem), stem
	for n[strings.ToLower(name)] > 0 {
		n[key]++
		name = stem + "_" + strconv.Itoa(n[key])
	}
	n[strings.ToLower(name)] = 1
	return name
}

// Declared returns the names that a node itself declares, but not an output's, which nothing can read.
func Declared(node ast.Node) []*ast.Ident {
	var name *ast.Ident
	switch n := node.(type) {
	case *ast.Lambda:
		return n.Params
	case *ast.For:
		if name = n.Item; n.Index != nil {
			return []*ast.Ident{n.Item, n.Index}
		}
	case *ast.ImportItem:
		if name = n.Alias; name == nil {
			name, _ = n.Name.(*ast.Ident)
		}
	case *ast.Import:
		name = n.Wildcard
	case *ast.Extension:
		if name = n.Alias; name == nil {
			name, _ = n.Spec.(*ast.Ident)
		}
	case *ast.Param, *ast.Var, *ast.Resource, *ast.Module, *ast.TypeDecl, *ast.Func, *ast.FuncParam, *ast.Metadata, *ast.Assert, *ast.Test, *ast.Assignment:
		ast.Children(n, func(child ast.Node) {
			if name == nil {
				name, _ = child.(*ast.Ident)
			}
		})
	}
	if name == nil {
		return nil
	}
	return []*ast.Ident{name}
}
