package lint

import (
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: messages.Rule("no-unused-types", diag.Warning, `Nothing uses the type "{name}".`, "Remove it, or mark it @export()."),
	symbol: func(p *pass, symbol *model.Symbol) {
		if symbol.Kind == model.TypeAlias && isUnused(symbol) {
			p.report(symbol.At, symbol.Name)
			p.removeTyped(safeFix, "Remove the type", symbol.Decl)
		}
	},
})
