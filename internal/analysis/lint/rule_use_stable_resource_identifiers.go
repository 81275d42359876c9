package lint

import (
	"cmp"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

var _ = register(&rule{
	Message: messages.Rule("use-stable-resource-identifiers", diag.Warning,
		`The {property} of "{name}" comes from {function}(), so each deployment means another resource.`, "Derive it from something fixed, with uniqueString() or guid()."),
	resource: func(p *pass, arm *model.Arm) {
		if arm.Owner.Block.Type == nil {
			return
		}
		for _, member := range arm.Body.Members {
			property, ok := member.(*ast.Property)
			if !ok {
				continue
			}
			if name, _ := ast.KeyName(property.Key); p.identifies(arm, name) {
				if function := p.unstableSource(property.Value); function != "" {
					p.report(property.Value.Span(), name, arm.Owner.Name, function)
				}
			}
		}
	},
})

func (l *linter) identifies(arm *model.Arm, name string) bool {
	if arm.Owner.IsAzure() {
		return name == "name" || name == "scope" || name == "parent" || name == "id" && arm.Mode != ast.Deploy
	}
	body, ok := types.BodyOf(l.Expected(arm.Body)).(*types.Object)
	return ok && body.Property(name) != nil && body.Property(name).Flags.Has(types.Identifier)
}

// unstableSource returns newGuid or utcNow if x comes from one, through variables and defaults, or "".
func (p *pass) unstableSource(x ast.Expr) (function string) {
	model.Contains(x, func(n ast.Node) bool {
		if call := cmp.Or(p.callOf(n, "newGuid"), p.callOf(n, "utcNow")); call != nil {
			function = call.Name.Name
		} else if symbol := p.SymbolOf(n); symbol != nil && !symbol.Cyclic {
			if value := cmp.Or(symbol.Value(), defaultValue(symbol)); value != nil {
				known := state(p, newMap[*model.Symbol, string])
				if _, seen := known[symbol]; !seen {
					known[symbol] = p.unstableSource(value)
				}
				function = known[symbol]
			}
		}
		return function != ""
	})
	return function
}
