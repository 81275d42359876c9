package validate

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// This file answers what a piece of syntax names, for the checks in the other files.

// instance returns the one resource or module that x is, or the parameter if it is of a resource type.
func (v *validator) instance(x ast.Expr) *model.Symbol {
	symbol, index := v.file.Instance(x)
	if symbol == nil {
		symbol = v.file.SymbolOf(ast.Unwrap(x))
	}
	if symbol == nil || symbol.Body() == nil || symbol.Loop() != nil && index == nil {
		return nil
	}
	return symbol
}

// holder returns the nearest node above x that is neither parentheses nor !, and its child on the way to x.
func (v *validator) holder(x ast.Expr) (parent ast.Node, child ast.Expr) {
	child = v.file.Wrapped(x)
	return v.file.Parent(child), child
}
