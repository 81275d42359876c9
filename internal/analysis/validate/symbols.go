package validate

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// This file answers what a piece of syntax names, for the checks in the other files.

func flagsOf(file *model.File, call *ast.Call) builtins.Flags {
	if function := file.Calls[call].Function; function != nil {
		return function.Flags
	}
	return 0
}

// usedSymbol returns the symbol that a node names, unless the node is its declaration or a name after a dot.
func usedSymbol(file *model.File, use ast.Expr) *model.Symbol {
	symbol := file.SymbolOf(use)
	if symbol == nil || symbol.At == use.Span() {
		return nil
	}
	if nested, ok := file.Parent(use).(*ast.Nested); ok && nested.Name == use {
		return nil
	}
	return symbol
}

// instance returns the one resource or module that x is, or the parameter if it is of a resource type.
func instance(file *model.File, x ast.Expr) *model.Symbol {
	symbol, index := file.Instance(x)
	if symbol == nil {
		if symbol = file.SymbolOf(ast.Unwrap(x)); symbol == nil || symbol.Kind != model.Param {
			return nil
		}
	} else if symbol.Block.Loop != nil && index == nil {
		return nil
	}
	if bodyOf(symbol) == nil {
		return nil
	}
	return symbol
}

// bodyOf returns the properties of a resource, a module, an item of a loop of them or a resource parameter, or nil.
func bodyOf(symbol *model.Symbol) types.Type {
	t := symbol.Type
	if symbol.Block == nil && symbol.Kind != model.Param || t == nil {
		return nil
	}
	if symbol.Block != nil && symbol.Block.Loop != nil {
		t = types.ItemOf(t)
	}
	for _, member := range types.Members(t) {
		switch member.(type) {
		case *types.Resource, *types.Module:
			return types.BodyOf(member)
		}
	}
	return nil
}

func findProperty(body types.Type, name string) *types.Property {
	if object, ok := body.(*types.Object); ok {
		return object.Property(name)
	}
	for _, variant := range types.Bodies(body) {
		if property := variant.Property(name); property != nil {
			return property
		}
	}
	return nil
}

func hasProperty(symbol *model.Symbol, name string) bool {
	return findProperty(bodyOf(symbol), name) != nil
}

func propertyFlags(body types.Type, name string) types.PropertyFlags {
	if property := findProperty(body, name); property != nil {
		return property.Flags
	}
	return 0
}

// keyNames returns the properties that an access may read. They are not fixed if the key can be anything.
func keyNames(file *model.File, access, key ast.Expr) (names []string, fixed bool) {
	if selection, ok := access.(*ast.Select); ok {
		return []string{selection.Name.Name}, true
	}
	for _, member := range types.Members(file.TypeOf(key)) {
		literal, ok := member.(*types.StringLiteral)
		if !ok {
			return nil, false
		}
		names = append(names, literal.Value)
	}
	return names, true
}

func isAccessOn(parent, child ast.Node) bool {
	switch access := parent.(type) {
	case *ast.Select:
		return access.X == child
	case *ast.Index:
		return access.X == child
	}
	return false
}

// holder returns the nearest node above x that is neither parentheses nor !, and its child on the way to x.
func holder(file *model.File, x ast.Node) (parent, child ast.Node) {
	for {
		switch parent = file.Parent(x); parent.(type) {
		case *ast.Paren, *ast.NonNull:
			x = parent
		default:
			return parent, x
		}
	}
}

// findSymbol returns the first symbol named in x that matches, or nil.
func (v *validator) findSymbol(x ast.Node, matches func(*model.Symbol) bool) *model.Symbol {
	use := model.Find(x, func(n ast.Node) bool { return v.file.SymbolOf(n) != nil && matches(v.file.SymbolOf(n)) })
	if use == nil {
		return nil
	}
	return v.file.SymbolOf(use)
}

func isExtension(symbol *model.Symbol) bool {
	return symbol != nil && symbol.Kind == model.Namespace && symbol.Decl != nil
}

func usesAdditions(arm *model.Arm) bool {
	return arm.Owner.Block.HasAdditions() || len(arm.Owner.Block.Twins) > 1
}
