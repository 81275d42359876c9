package lint

import (
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

var _ = register(&rule{
	Message:  messages.Rule("no-hardcoded-location", config.Off, "The location {location} is fixed in the source.", "Take it from a parameter."),
	resource: func(p *pass, arm *model.Arm) { p.checkLocation(arm.Body.Value("location")) },
	module: func(p *pass, arm *model.Arm) {
		for _, param := range p.optionalLocations(arm.Owner) {
			p.checkLocation(valueAt(arm.Body, "params", param.Name))
		}
	},
})

// checkLocation reports a literal where it is written: at the variable that holds it, if there is one, and once.
func (p *pass) checkLocation(value ast.Expr) {
	location, fixed := p.Constant(value)
	if !fixed || strings.EqualFold(location, "global") {
		return
	}
	at := value.Span()
	for symbol := p.SymbolOf(value); symbol.Value() != nil; symbol = p.SymbolOf(value) {
		followed := state(p, newMap[*model.Symbol, bool])
		if followed[symbol] {
			return
		}
		followed[symbol] = true
		at, value = symbol.At, symbol.Value()
	}
	if _, literal := ast.Literal(value); literal {
		p.report(at, types.Quote(location))
	}
}
