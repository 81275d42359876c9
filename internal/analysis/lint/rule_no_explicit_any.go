package lint

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

var _ = register(&rule{
	Message: messages.Rule("no-explicit-any", diag.Warning, "The type any switches checking off.", "Use a type that says what the value is."),
	typeName: func(p *pass, t ast.Type) {
		if p.BuiltinType(t) == "any" {
			p.report(t.Span())
		}
	},
})
