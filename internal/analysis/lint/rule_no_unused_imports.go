package lint

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: messages.Rule("no-unused-imports", diag.Warning, `Nothing uses the import "{name}".`, "Remove it."),
	symbol: func(p *pass, symbol *model.Symbol) {
		if symbol.Kind != model.Imported && symbol.Kind != model.Wildcard || len(symbol.Uses) > 0 {
			return
		}
		if symbol.Target == nil || messages.HasError(symbol.Target.Diagnostics) || symbol.Kind == model.Imported && symbol.Export == nil {
			return
		}
		p.report(symbol.At, symbol.Name)
		removed := symbol.Decl
		if statement, ok := p.Parent(removed).(*ast.Import); ok && len(statement.Items) <= 1 {
			removed = statement
		}
		// Anything but a type may bring variables with it, which ARM evaluates.
		p.removeTyped(symbol.Export != nil && symbol.Export.Kind == model.TypeAlias, "Remove the import", removed)
	},
})
