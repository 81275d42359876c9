package lint

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: messages.Rule("outputs-should-not-contain-secrets", diag.Warning,
		"Outputs are kept in the deployment's history, and this one may hold {secret}.", "Mark the output @secure(), or leave the secret out."),
	symbol: func(p *pass, symbol *model.Symbol) {
		output, ok := symbol.Decl.(*ast.Output)
		if !ok || symbol.Decorator("secure") != nil {
			return
		}
		if containsFold(symbol.Name, "password") {
			p.report(output.Span(), "a password, going by its name")
		}
		p.findSecrets(output.Value, func(at ast.Node, what string) { p.report(at.Span(), what) })
	},
})
