package lint

import (
	"slices"

	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: messages.Rule("no-unused-existing-resources", diag.Warning, `Nothing uses the existing resource "{name}".`, "Remove it."),
	symbol: func(p *pass, symbol *model.Symbol) {
		hasEffect := func(arm *model.Arm) bool { return !isExisting(arm) || len(arm.Children) > 0 }
		if symbol.Kind == model.Resource && isUnused(symbol) && !slices.ContainsFunc(symbol.Block.Arms, hasEffect) {
			p.report(symbol.At, symbol.Name)
		}
	},
})
