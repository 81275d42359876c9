package lint

import (
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: limitMessage("max-params", "parameters"),
	file:    func(p *pass) { p.checkCount(model.Param, 0, 256) },
})
