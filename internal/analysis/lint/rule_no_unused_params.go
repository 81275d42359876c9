package lint

import (
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: messages.Rule("no-unused-params", diag.Warning, `Nothing uses the parameter "{name}".`, "Use it, or remove it here and from the callers."),
	symbol: func(p *pass, symbol *model.Symbol) {
		if symbol.Kind == model.Param && len(symbol.Uses) == 0 {
			p.report(symbol.At, symbol.Name)
		}
	},
})
