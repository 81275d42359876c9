package lower

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// A finished draft has no symbols. No local in it hides another name, so names can be followed by their spelling.

// labelOf returns the child of a node that names a property, function or output, and so stands for no value.
func labelOf(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.Select:
		return n.Name
	case *ast.Nested:
		return n.Name
	case *ast.Call:
		return n.Name
	case *ast.Output:
		return n.Name
	case *ast.Property:
		if key, ok := n.Key.(*ast.Ident); ok {
			return key
		}
	}
	return nil
}

// addNames adds the names that a draft declares or uses as values.
func addNames(names map[string]bool, node ast.Node) map[string]bool {
	if name, ok := node.(*ast.Ident); ok {
		names[name.Name] = true
	}
	ast.Children(node, func(child ast.Node) {
		if child != labelOf(node) {
			addNames(names, child)
		}
	})
	return names
}

// renamed returns a draft with other names for some values. change sees each node first, and may be nil.
func renamed(node ast.Node, names map[string]string, change func(ast.Node) ast.Node) ast.Node {
	if change != nil {
		node = change(node)
	}
	if name, ok := node.(*ast.Ident); ok && names[name.Name] != "" {
		return builder.From(name, builder.Name(names[name.Name]))
	}
	return builder.MapChildren(node, func(child ast.Node) ast.Node {
		if child == labelOf(node) {
			return child
		}
		return renamed(child, names, change)
	})
}
