package lint

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: messages.Rule("no-unused-vars", diag.Warning, `Nothing uses the variable "{name}".`, "Remove it."),
	symbol: func(p *pass, symbol *model.Symbol) {
		variable, ok := symbol.Decl.(*ast.Var)
		if !ok || !isUnused(symbol) {
			return
		}
		p.report(symbol.At, symbol.Name)
		switch safe := !model.Contains(variable.Value, computes); {
		case p.mayFail(symbol):
		case variable.Type == nil:
			p.remove(safe, "Remove the variable", variable)
		default:
			p.removeTyped(safe, "Remove the variable", variable)
		}
	},
})

// computes reports whether evaluating a node could fail, and so stop a deployment.
func computes(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.Ident, *ast.String, *ast.Int, *ast.Bool, *ast.Null, *ast.Array, *ast.Object:
		return false
	case *ast.Property:
		_, named := ast.KeyName(n.Key)
		return !named
	}
	return true
}

// mayFail reports whether a variable is there to stop a bad deployment: ARM evaluates it, used or not.
func (l *linter) mayFail(variable *model.Symbol) bool {
	return model.Contains(variable.Decl, func(n ast.Node) bool {
		symbol := l.SymbolOf(n)
		return l.callOf(n, "fail") != nil || symbol != nil && symbol.Signature != nil
	})
}
