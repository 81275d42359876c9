package lint

import (
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: descriptionMessage("use-description-types", "type"),
	symbol: func(p *pass, symbol *model.Symbol) {
		if symbol.Kind == model.TypeAlias && symbol.Decorator("discriminator") == nil {
			p.checkDescription(symbol.Decorator("description"), symbol.Name, symbol.At)
		}
	},
})
