// Package builder makes and changes syntax trees.
//
// What it makes is a draft: nodes of package ast that need no parentheses, that may stand in several places, and that
// mix freely with the nodes of one parsed file. No node is ever changed in place. A draft node has the number and span
// of its original, the parsed node that it was copied from or stands for, and else none.
//
// [NewFile] completes a draft. The result gives the checker its tree, and package format its text.
package builder

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/syntax/spelling"
)

// Name returns an identifier.
func Name(name string) *ast.Ident { return &ast.Ident{Name: name} }

// Text returns a string literal.
func Text(text string) ast.Expr { return &ast.String{Head: text} }

// Int returns an integer.
func Int[T int | int64](value T) ast.Expr {
	if value < 0 {
		return &ast.Unary{Op: ast.Negate, X: &ast.Int{Value: -uint64(value)}}
	}
	return &ast.Int{Value: uint64(value)}
}

// Interpolate returns one string made of several values. Those that are string literals become part of its text.
func Interpolate(parts ...ast.Expr) ast.Expr {
	joined := &ast.String{}
	end := &joined.Head
	for _, part := range parts {
		if text, isText := ast.Literal(ast.Unwrap(part)); isText {
			*end += text
		} else {
			joined.Holes = append(joined.Holes, ast.Hole{X: part})
			end = &joined.Holes[len(joined.Holes)-1].After
		}
	}
	return joined
}

// Array returns an array, on one line if it fits.
func Array(items ...ast.Expr) ast.Expr { return &ast.Array{Items: items} }

// Object returns an object, on one line if it fits.
func Object(members ...ast.Member) ast.Expr { return &ast.Object{Members: members} }

// Block returns an object with each member on a line of its own.
func Block(members ...ast.Member) ast.Expr {
	return Object(append([]ast.Member{Blank()}, members...)...)
}

// Property returns a member of an object.
func Property(key string, value ast.Expr) ast.Member {
	if spelling.IsBareKey(key) {
		return &ast.Property{Key: Name(key), Value: value}
	}
	return &ast.Property{Key: Text(key), Value: value}
}

// Value returns a JSON value, with each item and member on a line of its own.
func Value(value ojson.Value) ast.Expr {
	switch value := value.(type) {
	case ojson.Bool:
		return &ast.Bool{Value: bool(value)}
	case ojson.Int:
		return Int(int64(value))
	case ojson.Number:
		return Sys("json", Text(string(value)))
	case ojson.String:
		return Text(string(value))
	case ojson.Array:
		items := []ast.Expr{Blank()}
		for _, item := range value {
			items = append(items, Value(item))
		}
		return Array(items...)
	case ojson.Object:
		members := make([]ast.Member, len(value))
		for i, member := range value {
			members[i] = Property(member.Key, Value(member.Value))
		}
		return Block(members...)
	}
	return &ast.Null{}
}

// Sys returns a call of a built-in function. [NewFile] drops the namespace unless a declaration hides the function.
func Sys(function string, args ...ast.Expr) ast.Expr {
	return &ast.Call{Receiver: Name("sys"), Name: Name(function), Args: args}
}

// Az is [Sys] for Azure's functions.
func Az(function string, args ...ast.Expr) ast.Expr {
	return &ast.Call{Receiver: Name("az"), Name: Name(function), Args: args}
}

// Select returns x.name, or x['name'] where that is no word.
func Select(x ast.Expr, name string) ast.Expr { return access(x, name, false) }

// TrySelect is [Select] with safe access.
func TrySelect(x ast.Expr, name string) ast.Expr { return access(x, name, true) }

func access(x ast.Expr, name string, safe bool) ast.Expr {
	if spelling.IsBareKey(name) {
		return &ast.Select{X: x, Name: Name(name), Safe: safe}
	}
	return &ast.Index{X: x, Key: Text(name), Safe: safe}
}

// Not returns the negation of a condition.
func Not(x ast.Expr) ast.Expr {
	if not, ok := ast.Unwrap(x).(*ast.Unary); ok && not.Op == ast.Not {
		return not.X
	}
	return &ast.Unary{Op: ast.Not, X: x}
}

// Join returns the operands that are not nil with an operator between them, or nil if there are none.
func Join(op ast.Operator, operands ...ast.Expr) (joined ast.Expr) {
	for _, x := range operands {
		if joined == nil {
			joined = x
		} else if x != nil {
			joined = &ast.Binary{Op: op, X: joined, Y: x}
		}
	}
	return joined
}

// If returns the body of a resource or module under a condition, which may be nil.
func If(cond, body ast.Expr) ast.Expr {
	if cond == nil {
		return body
	}
	return &ast.If{Arms: []*ast.Arm{{Cond: cond, Body: body}}}
}

// Decorate returns a declaration with more decorators. One that is a [Comment] gets a line among them.
func Decorate(decl ast.Decl, decorators ...ast.Expr) ast.Decl {
	decl = shallow(decl)
	base := embedded[ast.DeclBase](decl)
	base.Decorators = append([]*ast.Decorator(nil), base.Decorators...)
	for _, x := range decorators {
		base.Decorators = append(base.Decorators, &ast.Decorator{X: x})
	}
	return decl
}
