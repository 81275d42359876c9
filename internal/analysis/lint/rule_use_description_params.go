package lint

import (
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: descriptionMessage("use-description-params", "parameter"),
	symbol:  describedSymbols(model.Param),
})
