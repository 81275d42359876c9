package lint

import (
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/messages"
	"github.com/bicepx/bicepx/internal/model"
)

var _ = register(&rule{
	Message: messages.Rule("no-unused-params", diag.Warning, `Nothing uses the parameter "{name}".`, "Use it, or remove it here and from the callers."),
	symbol: func(p *pass, symbol *model.Symbol) {
		if symbol.Kind == model.Param && len(symbol.Uses) == 0 {
			p.report(symbol.At, symbol.Name)
		}
	},
})
