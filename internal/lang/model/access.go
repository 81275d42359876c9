package model

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Named returns the symbol that an expression names, unless it is the symbol's declaration or the b of a::b.
func (f *File) Named(use ast.Expr) *Symbol {
	symbol := f.SymbolOf(use)
	if symbol == nil || symbol.At == use.Span() {
		return nil
	}
	if nested, ok := f.Parent(use).(*ast.Nested); ok && nested.Name == use {
		return nil
	}
	return symbol
}

// Wrapped returns x with the parentheses and ! around it.
func (f *File) Wrapped(x ast.Expr) ast.Expr {
	switch parent := f.Parent(x).(type) {
	case *ast.Paren, *ast.NonNull:
		return f.Wrapped(parent.(ast.Expr))
	}
	return x
}

// BaseOf returns what a Select, Index or Call is applied to, and nil for any other node.
func BaseOf(access ast.Node) ast.Expr {
	switch access := access.(type) {
	case *ast.Select:
		return access.X
	case *ast.Index:
		return access.X
	case *ast.Call:
		return access.Receiver
	}
	return nil
}

// AccessOf takes base.key or base['key'] apart. The key is empty if it is computed, and base is nil for other nodes.
func AccessOf(node ast.Node) (base ast.Expr, key string) {
	switch n := node.(type) {
	case *ast.Select:
		return n.X, n.Name.Name
	case *ast.Index:
		key, _ = ast.Literal(n.Key)
		return n.X, key
	}
	return nil, ""
}

// IsSafe reports whether a node is an access with .? or [?].
func IsSafe(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.Select:
		return n.Safe
	case *ast.Index:
		return n.Safe
	}
	return false
}

// KeysOf returns the properties that a Select or Index may read. They are not fixed if the key can be anything.
func (f *File) KeysOf(access ast.Expr) (names []string, fixed bool) {
	if selection, ok := access.(*ast.Select); ok {
		return []string{selection.Name.Name}, true
	}
	for _, member := range types.Members(f.TypeOf(access.(*ast.Index).Key)) {
		literal, ok := member.(*types.StringLiteral)
		if !ok {
			return nil, false
		}
		names = append(names, literal.Value)
	}
	return names, true
}

// Constant returns the string that x is sure to be. x may be nil.
func (f *File) Constant(x ast.Expr) (string, bool) {
	if x != nil {
		if literal, ok := f.TypeOf(x).(*types.StringLiteral); ok {
			return literal.Value, true
		}
	}
	return ast.Literal(x)
}

// FlagsOf returns the flags of the built-in function that is called, if one is.
func (f *File) FlagsOf(call *ast.Call) builtins.Flags {
	if function := f.Calls[call].Function; function != nil {
		return function.Flags
	}
	return 0
}

// FreeLocal returns the first variable of a loop or lambda around x that x names and that matches, or nil.
func (f *File) FreeLocal(x ast.Node, matches func(*Symbol) bool) (local *Symbol) {
	isFree := func(n ast.Node) bool {
		local = f.SymbolOf(n)
		return local != nil && local.Kind >= LoopItem && !x.Span().Contains(local.At) && matches(local)
	}
	if !Contains(x, isFree) {
		return nil
	}
	return local
}
