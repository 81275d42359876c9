package lint

import (
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: messages.Rule("explicit-values-for-loc-params", config.Off,
		`The module "{module}" falls back on its default for the location "{name}".`, "Pass a value, so that its resources follow this file's."),
	module: func(p *pass, arm *model.Arm) {
		at := arm.Owner.At
		if params := arm.Body.Property("params"); params != nil {
			at = params.Span()
		}
		for _, param := range p.optionalLocations(arm.Owner) {
			if propertyAt(arm.Body, "params", param.Name) == nil {
				p.report(at, arm.Owner.Name, param.Name)
			}
		}
	},
})
