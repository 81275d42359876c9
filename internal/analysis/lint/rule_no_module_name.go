package lint

import (
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: messages.Rule("no-module-name", config.Off, "A module's own name can clash with that of another deployment.", "Leave it out, and it gets a unique one."),
	module: func(p *pass, arm *model.Arm) {
		if name := arm.Body.Property("name"); name != nil {
			p.report(name.Span())
		}
	},
})
