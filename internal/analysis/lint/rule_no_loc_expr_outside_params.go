package lint

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

var _ = register(&rule{
	Message: messages.Rule("no-loc-expr-outside-params", config.Off,
		"{expression} leaves the caller no choice of location.", "Make it the default of a parameter, and use that."),
	access: func(p *pass, a access) {
		if isAmbientLocation(a.Expr) && enclosing[*ast.Param](p.linter, a) == nil {
			p.report(a.Span(), a.base.(*ast.Call).Name.Name+"().location")
		}
	},
})
