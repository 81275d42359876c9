package lint

import (
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: limitMessage("max-asserts", "assertions"),
	file:    func(p *pass) { p.checkCount(model.Assertion, 0, 32) },
})
