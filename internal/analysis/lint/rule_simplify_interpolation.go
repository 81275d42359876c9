package lint

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

var _ = register(&rule{
	Message: messages.Rule("simplify-interpolation", diag.Warning, "This interpolates one string and nothing else.", "Use the value itself."),
	text: func(p *pass, text *ast.String) {
		if len(text.Holes) != 1 || text.Head != "" || text.Holes[0].After != "" || !isString(p.TypeOf(text.Holes[0].X)) {
			return
		}
		switch parent := p.Parent(text).(type) {
		case *ast.Var, *ast.Output, *ast.Param:
		case *ast.Property:
			if parent.Key == ast.Expr(text) {
				return
			}
		default:
			return
		}
		p.report(text.Span())
		p.replace(p.keepsItsType(text.Holes[0].X), "Remove the interpolation", text.Span(), p.source(text.Holes[0].X))
	},
})
