// Package translate turns checked Bicep expressions into ARM expressions, for templates and parameters files alike.
//
// What a name stands for differs between the two, and only a template has resources. A Scope settles those, and hands
// all else back to the Translator.
package translate

import (
	"strconv"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/arm/armexpr"
	"github.com/bicepx/bicepx/internal/lang/model"
)

// Scope is where expressions are translated.
type Scope interface {
	// Value translates any expression, and never returns nil. It answers for declared names, resources and external
	// inputs itself, and calls Translator.Common for the rest.
	Value(x ast.Expr) *armexpr.Expr
}

// Translator translates the expressions of one file.
type Translator struct {
	*armexpr.Builder
	File  *model.File
	Scope Scope
}

// Common translates what means the same in every scope, asking the Scope for its parts. It returns nil for anything
// else. x has no parentheses or ! around it.
func (t *Translator) Common(x ast.Expr) *armexpr.Expr {
	switch x := x.(type) {
	case *ast.Null:
		return armexpr.NullValue
	case *ast.Bool:
		return armexpr.Boolean(x.Value)
	case *ast.Int:
		return t.Leaf(armexpr.Int, strconv.FormatUint(x.Value, 10))
	case *ast.String:
		return t.interpolation(x)
	case *ast.Array:
		return collection(t, t.Array(len(x.Items)), x.Items, "flatten")
	case *ast.Object:
		return collection(t, t.Object(len(x.Members)), x.Members, "shallowMerge")
	case *ast.Unary:
		return t.unary(x)
	case *ast.Binary:
		return Binary(t.Builder, x.Op, t.Scope.Value(x.X), t.Scope.Value(x.Y))
	case *ast.Ternary:
		choice := t.Call("if", t.Scope.Value(x.Cond), t.Scope.Value(x.Then), t.Scope.Value(x.Else))
		choice.Ternary = true
		return choice
	case *ast.For:
		return t.loop(x)
	case *ast.Lambda:
		return t.Lambda(x.Body, x.Params...)
	case *ast.Ident:
		return t.Local(t.File.SymbolOf(x))
	case *ast.Select:
		return t.Access(t.Scope.Value(x.X), StepOf(x), t.Str(x.Name.Name))
	case *ast.Index:
		return t.Access(t.Scope.Value(x.X), StepOf(x), t.Scope.Value(x.Key))
	case *ast.Call:
		if inner := t.InsideAny(x); inner != nil {
			return t.Scope.Value(inner)
		}
		return t.CallWith(x.Name.Name, x.Args)
	}
	return nil
}

// Local translates the variable of a function, a lambda, or a loop that has become one. It is nil for other symbols.
func (t *Translator) Local(symbol *model.Symbol) *armexpr.Expr {
	switch symbol.Kind {
	case model.FuncParam:
		return t.Call("parameters", t.Str(symbol.Name))
	case model.LambdaParam, model.LoopItem, model.LoopIndex:
		return t.Call("lambdaVariables", t.Str(symbol.Name))
	}
	return nil
}

// Lambda translates a body with parameters. It leaves out a nil one, such as the index of a loop that has none.
func (t *Translator) Lambda(body ast.Expr, params ...*ast.Ident) *armexpr.Expr {
	lambda := t.Open(armexpr.Call, "lambda", len(params)+1)
	for _, param := range params {
		if param != nil {
			t.Push(lambda, t.Str(param.Name))
		}
	}
	return t.Push(lambda, t.Scope.Value(body))
}

// loop translates a loop as a call of map.
func (t *Translator) loop(x *ast.For) *armexpr.Expr {
	filter, value := model.ItemOf(x)
	source, lambda := t.Scope.Value(x.Source), t.Lambda(value, x.Item, x.Index)
	if filter == nil {
		return t.Call("map", source, lambda)
	}
	item := &lambda.Items[len(lambda.Items)-1]
	*item = t.Call("if", t.Scope.Value(filter), t.Push(t.Array(1), *item), t.Array(0))
	return t.Call("flatten", t.Call("map", source, lambda))
}

// CallWith translates a call of an ARM function.
func (t *Translator) CallWith(name string, args []ast.Expr) *armexpr.Expr {
	return t.Append(t.Open(armexpr.Call, name, len(args)), args)
}

// Append translates expressions into further items of an array or a call.
func (t *Translator) Append(into *armexpr.Expr, xs []ast.Expr) *armexpr.Expr {
	for _, x := range xs {
		t.Push(into, t.Scope.Value(x))
	}
	return into
}

// InsideAny returns the argument of any(), which only the checker heeds. It is nil for another call.
func (t *Translator) InsideAny(x *ast.Call) ast.Expr {
	if x.Name.Name == "any" && len(x.Args) == 1 {
		if function := t.File.Calls[x].Function; function != nil && function.Namespace == "sys" {
			return x.Args[0]
		}
	}
	return nil
}
