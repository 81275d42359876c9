package lint

import (
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: limitMessage("max-outputs", "outputs"),
	file:    func(p *pass) { p.checkCount(model.OutputValue, 0, 64) },
})
