package lint

import (
	"github.com/bicepx/bicepx/internal/model"
)

var _ = register(&rule{
	Message: descriptionMessage("use-description-types", "type"),
	symbol: func(p *pass, symbol *model.Symbol) {
		if symbol.Kind == model.TypeAlias && decorator(symbol, "discriminator") == nil {
			p.checkDescription(decorator(symbol, "description"), symbol.Name, symbol.At)
		}
	},
})
