package lower

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/syntax/builder"
)

// Throughout the package, a test that is nil always holds.

// choice is one branch of a chain of ternaries.
type choice struct{ test, value ast.Expr }

// choose returns the value of the first choice that holds. Without a fallback, the last is taken untested.
func choose(choices []choice, fallback ast.Expr) ast.Expr {
	if fallback != nil {
		choices = append(slices.Clip(choices), choice{value: fallback})
	}
	if always := slices.IndexFunc(choices, func(c choice) bool { return c.test == nil }); always >= 0 {
		choices = choices[:always+1]
	}
	last := choices[len(choices)-1].value
	value := last
	for _, c := range slices.Backward(choices[:len(choices)-1]) {
		if value != last || !builder.Equal(c.value, last) {
			value = &ast.Ternary{Cond: c.test, Then: c.value, Else: value}
		}
	}
	return value
}

// guard returns value if test holds, and otherwise fallback.
func guard(test, value, fallback ast.Expr) ast.Expr { return choose([]choice{{test, value}}, fallback) }

// under returns value if all tests hold. Each is evaluated only if those before it hold.
func under(tests []ast.Expr, value, fallback ast.Expr) ast.Expr {
	for _, test := range slices.Backward(tests) {
		if test != nil {
			value = &ast.Ternary{Cond: test, Then: value, Else: fallback}
		}
	}
	return value
}

// all joins tests none of which can fail.
func all(tests ...ast.Expr) ast.Expr { return builder.Join(ast.And, tests...) }

func either(tests []ast.Expr) ast.Expr {
	if slices.Contains(tests, nil) {
		return nil
	}
	return builder.Join(ast.Or, tests...)
}

// failure returns an expression that fails the deployment with a message.
func failure(message ast.Expr) ast.Expr { return builder.Sys("fail", message) }

// item picks one item of a loop. Without a key it leaves a name as it is, as for what is no loop.
type item struct {
	key  ast.Expr
	safe bool
}

// safely returns an item that may be missing: a loop has none while its container is dead.
func (i item) safely() item { return item{i.key, true} }

func (i item) of(name string) ast.Expr { return i.in(builder.Name(name)) }

func (i item) in(loop ast.Expr) ast.Expr {
	if i.key == nil {
		return loop
	}
	return &ast.Index{X: loop, Key: i.key, Safe: i.safe}
}
