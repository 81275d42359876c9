package lint

import (
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

var _ = register(&rule{
	Message: messages.Rule("adminusername-should-not-be-literal", diag.Warning,
		"The administrator's name is fixed in the source, where anyone can read it.", "Take it from a parameter."),
	property: func(p *pass, property *ast.Property) {
		if name, _ := ast.KeyName(property.Key); !strings.EqualFold(name, "adminUsername") {
			return
		}
		if _, fixed := p.Constant(property.Value); fixed && enclosing[*ast.Resource](p.linter, property) != nil {
			p.report(property.Value.Span())
		}
	},
})
