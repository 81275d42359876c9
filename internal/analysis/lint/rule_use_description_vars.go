package lint

import (
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: descriptionMessage("use-description-vars", "variable"),
	symbol:  describedSymbols(model.Variable),
})
