package builtins

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

// Banned returns the error for a function of ARM that Bicep replaces by its own syntax.
func Banned(name string, span ast.Span) (diag.Diagnostic, bool) {
	if message := map[string]*messages.Message{
		"variables": messages.BannedVariables, "parameters": messages.BannedParameters, "if": messages.BannedIf,
		"createArray": messages.BannedCreateArray, "createObject": messages.BannedCreateObject,
	}[name]; message != nil {
		return message.At(span), true
	}
	if operator, replaced := map[string]ast.Operator{
		"add": ast.Add, "sub": ast.Subtract, "mul": ast.Multiply, "div": ast.Divide, "mod": ast.Modulo,
		"less": ast.Less, "lessOrEquals": ast.LessOrEqual, "greater": ast.Greater, "greaterOrEquals": ast.GreaterOrEqual,
		"equals": ast.Equal, "not": ast.Not, "and": ast.And, "or": ast.Or, "coalesce": ast.Coalesce,
	}[name]; replaced {
		return messages.BannedForOperator.At(span, name, operator.String()), true
	}
	return diag.Diagnostic{}, false
}
