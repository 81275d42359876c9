package lint

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/types"
)

var _ = register(&rule{
	Message: messages.Rule("use-secure-value-for-secure-inputs", diag.Warning,
		`"{name}" takes a secret, but this value is not secure, so it can be read from the template or the deployment's history.`, "Use a parameter that is marked @secure()."),
	property: func(p *pass, property *ast.Property) {
		expected := p.Expected(property.Value)
		if expected == nil || !expected.Has(types.Secure) || enclosing[*ast.Resource](p.linter, property) == nil {
			return
		}
		if slices.ContainsFunc(types.Members(p.TypeOf(property.Value)), isExposed) && p.knownAtStart(property.Value) {
			name, _ := ast.KeyName(property.Key)
			p.report(property.Value.Span(), name)
		}
	},
})

func isExposed(t types.Type) bool {
	if literal, ok := t.(*types.StringLiteral); ok && literal.Value == "" {
		return false
	}
	return t != types.Error && t != types.Null && t != types.Never && !t.Has(types.Secure)
}
