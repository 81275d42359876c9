package lint

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: messages.Rule("no-unused-vars", diag.Warning, `Nothing uses the variable "{name}".`, "Remove it."),
	mends:   true,
	symbol: func(p *pass, symbol *model.Symbol) {
		variable, ok := symbol.Decl.(*ast.Var)
		if !ok || !isUnused(symbol) {
			return
		}
		p.report(symbol.At, symbol.Name)
		switch {
		case !p.mending || p.mayFail(symbol):
		case variable.Type == nil:
			p.remove(variable)
		default:
			p.removeTyped(variable)
		}
	},
})

// mayFail reports whether a variable is there to stop a bad deployment: ARM evaluates it, used or not.
func (l *linter) mayFail(variable *model.Symbol) bool {
	return model.Contains(variable.Decl, func(n ast.Node) bool {
		symbol := l.SymbolOf(n)
		return l.callOf(n, "fail") != nil || symbol != nil && symbol.Signature != nil
	})
}
