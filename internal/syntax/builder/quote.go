package builder

import (
	"sync"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/parser"
)

// snippet is Bicep in the compiler's own source. Being unexported, the type admits only constants.
type snippet string

// Expr returns the expression that a snippet spells. In it, _0 to _9 stand for the arguments: as a value, a name or a
// type, and in quotes where the grammar wants a string. A nil argument leaves an item of a list out.
func Expr(code snippet, args ...ast.Node) ast.Expr {
	return fill(parsed(code, "var x = ").(*ast.Var).Value, args).(ast.Expr)
}

// Decl is [Expr] for a declaration.
func Decl(code snippet, args ...ast.Node) ast.Decl { return fill(parsed(code, ""), args).(ast.Decl) }

var snippets sync.Map

func parsed(code snippet, lead string) ast.Decl {
	decl, known := snippets.Load(code)
	if !known {
		file, problems := parser.Parse("snippet.bicep", lead+string(code))
		if len(problems) > 0 {
			panic(problems[0].Message + " In: " + string(code))
		}
		decl, _ = snippets.LoadOrStore(code, unplaced(file.Decls[0]))
	}
	return decl.(ast.Decl)
}

func unplaced(n ast.Node) ast.Node {
	n, base := remade(n, unplaced)
	*base = ast.Base{}
	return n
}

func fill(node ast.Node, args []ast.Node) ast.Node {
	switch node.(type) {
	case *ast.Ident, *ast.TypeName, *ast.String:
		if name := LabelOf(node).Text; len(name) == 2 && name[0] == '_' && name[1]-'0' < 10 {
			return args[name[1]-'0']
		}
	}
	return MapChildren(node, func(child ast.Node) ast.Node { return fill(child, args) })
}
