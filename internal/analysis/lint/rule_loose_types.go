package lint

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
)

var (
	_ = registerLoose(messages.Rule("no-explicit-any", diag.Warning,
		"The type {name} switches checking off.", "Use a type that says what the value is."), "any")
	_ = registerLoose(messages.Rule("use-user-defined-types", config.Off,
		"The type {name} does not say what is in it.", "Spell out the properties or items."), "object", "array")
)

func registerLoose(message *messages.Message, builtins ...string) *rule {
	return register(&rule{Message: message, typeName: func(p *pass, t ast.Type) {
		if name := p.BuiltinType(t); slices.Contains(builtins, name) {
			p.report(t.Span(), name)
		}
	}})
}
