package model

import (
	"iter"

	"github.com/bicepx/bicepx/ast"
)

// Decorator returns the call of the built-in decorator with this name, or nil.
func Decorator(decorators []*ast.Decorator, name string) *ast.Call {
	for _, decorator := range decorators {
		if call, ok := decorator.X.(*ast.Call); ok && call.Name.Name == name {
			return call
		}
	}
	return nil
}

// Links yields each declaration and arm that names another file, with its path, in source order.
func Links(decls ...ast.Decl) iter.Seq2[ast.Node, ast.Expr] {
	return func(yield func(ast.Node, ast.Expr) bool) {
		for _, decl := range decls {
			if path := PathOf(decl); path != nil && !yield(decl, path) {
				return
			}
			for _, arm := range ArmsOf(decl) {
				if arm.Path != nil && !yield(arm, arm.Path) {
					return
				}
			}
		}
	}
}

// ArmsOf returns the arms of a resource or module. It has none if its body is a plain object.
func ArmsOf(decl ast.Node) []*ast.Arm {
	switch n := decl.(type) {
	case *ast.Resource:
		return ArmsOf(n.Value)
	case *ast.Module:
		return ArmsOf(n.Value)
	case *ast.For:
		return ArmsOf(n.Body)
	case *ast.If:
		return n.Arms
	}
	return nil
}

// PathOf returns the path by which a declaration or an arm names another file, or nil if it names none.
func PathOf(link ast.Node) ast.Expr {
	switch decl := link.(type) {
	case *ast.Arm:
		return decl.Path
	case *ast.Module:
		return decl.Path
	case *ast.Import:
		return decl.Path
	case *ast.Test:
		return decl.Path
	case *ast.Using:
		return decl.Path
	case *ast.Extends:
		return decl.Path
	}
	return nil
}

// Find returns the first node at or below root that matches, or nil.
func Find(root ast.Node, matches func(ast.Node) bool) (found ast.Node) {
	ast.Inspect(root, func(n ast.Node) bool {
		if found == nil && matches(n) {
			found = n
		}
		return found == nil
	})
	return found
}

// Contains reports whether a node at or below root matches.
func Contains(root ast.Node, matches func(ast.Node) bool) bool { return Find(root, matches) != nil }

// ComputedParts returns the outermost parts of an expression that are no literals.
func ComputedParts(x ast.Expr) (parts []ast.Expr) {
	ast.Inspect(x, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Array, *ast.Object, *ast.Spread:
			return true
		case *ast.Int, *ast.Bool, *ast.Null, *ast.Bad, *ast.Lambda:
		case *ast.Property:
			if _, named := n.Key.(*ast.Ident); !named {
				parts = append(parts, ComputedParts(n.Key)...)
			}
			parts = append(parts, ComputedParts(n.Value)...)
		case *ast.Unary:
			if n.Op == ast.Negate {
				return true
			}
			parts = append(parts, n)
		case ast.Expr:
			if _, literal := ast.Literal(n); !literal {
				parts = append(parts, n)
			}
		}
		return false
	})
	return parts
}

// IsSpread reports whether an item or a member is one.
func IsSpread[N ast.Node](part N) bool {
	_, is := ast.Node(part).(*ast.Spread)
	return is
}
