package lint

import (
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: limitMessage("max-resources", "resources"),
	file: func(p *pass) {
		extra := 0 // nested resources and further arms, which are entries of the template too
		for _, symbol := range p.Resources {
			extra += len(symbol.Block.Arms)
			if symbol.Block.Container == nil {
				extra--
			}
		}
		p.checkCount(model.Resource, extra, 800)
	},
})
