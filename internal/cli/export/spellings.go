package export

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// references is the names of a file's resources and modules, and of the variables that stand for one.
type references map[string]bool

// withBareReferences takes parentheses and ! off a resource or module where it is only named, and not read: as a parent,
// before an index, and before .id and its kin. They mean nothing there, but Microsoft's compiler does not see through them.
func withBareReferences(decls []ast.Decl) []ast.Decl {
	names := references{}
	for count := -1; count < len(names); { // a variable may stand above what it names
		count = len(names)
		for _, decl := range decls {
			switch decl := decl.(type) {
			case *ast.Resource, *ast.Module:
				names.addWithNested(decl)
			case *ast.Var:
				if names.has(decl.Value) {
					names[decl.Name.Name] = true
				}
			}
		}
	}
	bare := make([]ast.Decl, len(decls))
	for i, decl := range decls {
		bare[i] = names.strip(decl).(ast.Decl)
	}
	return bare
}

func (r references) addWithNested(decl ast.Decl) {
	ast.Inspect(decl, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.Resource, *ast.Module:
			r[builder.Declared(n)[0].Name] = true
		}
		return true
	})
}

func (r references) has(x ast.Expr) bool {
	switch x := ast.Unwrap(x).(type) {
	case *ast.Ident:
		return r[x.Name]
	case *ast.Nested:
		return true
	case *ast.Index:
		_, isProperty := x.Key.(*ast.String)
		return !x.Safe && !isProperty && r.has(x.X)
	}
	return false
}

func (r references) strip(node ast.Node) ast.Node {
	named := onlyNamedBy(node)
	return builder.MapChildren(node, func(child ast.Node) ast.Node {
		if named != nil && child == ast.Node(named) && r.has(named) {
			child = ast.Unwrap(named)
		}
		return r.strip(child)
	})
}

// onlyNamedBy returns the operand of a node that is not read if it is a resource or module, or nil.
func onlyNamedBy(node ast.Node) ast.Expr {
	switch n := node.(type) {
	case *ast.Property:
		if key, _ := ast.KeyName(n.Key); key == "parent" {
			return n.Value
		}
	case *ast.Index:
		if _, isProperty := n.Key.(*ast.String); !isProperty {
			return n.X
		}
	case *ast.Select:
		switch n.Name.Name {
		case "id", "name", "type", "apiVersion":
			return n.X
		}
	}
	return nil
}
