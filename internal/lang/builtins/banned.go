package builtins

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

// Banned returns the error for a function of ARM that Bicep replaces by its own syntax.
func Banned(name string, span ast.Span) (diag.Diagnostic, bool) {
	switch name {
	case "variables":
		return messages.BannedVariables.At(span), true
	case "parameters":
		return messages.BannedParameters.At(span), true
	case "if":
		return messages.BannedIf.At(span), true
	case "createArray":
		return messages.BannedCreateArray.At(span), true
	case "createObject":
		return messages.BannedCreateObject.At(span), true
	}
	for _, replaced := range replacedByOperators {
		if replaced.function == name {
			return messages.BannedForOperator.At(span, name, replaced.operator.String()), true
		}
	}
	return diag.Diagnostic{}, false
}

var replacedByOperators = [...]struct {
	function string
	operator ast.Operator
}{
	{"add", ast.Add}, {"sub", ast.Subtract}, {"mul", ast.Multiply}, {"div", ast.Divide}, {"mod", ast.Modulo},
	{"less", ast.Less}, {"lessOrEquals", ast.LessOrEqual}, {"greater", ast.Greater}, {"greaterOrEquals", ast.GreaterOrEqual},
	{"equals", ast.Equal}, {"not", ast.Not}, {"and", ast.And}, {"or", ast.Or}, {"coalesce", ast.Coalesce},
}
