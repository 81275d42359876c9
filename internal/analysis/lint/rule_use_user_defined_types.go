package lint

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

var _ = register(&rule{
	Message: messages.Rule("use-user-defined-types", config.Off, "The type {name} does not say what is in it.", "Spell out the properties or items."),
	typeName: func(p *pass, t ast.Type) {
		if name := p.BuiltinType(t); name == "object" || name == "array" {
			p.report(t.Span(), name)
		}
	},
})
