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
		for name, property := range propertiesOf(arm.Body) {
			if p.identifies(arm, name) {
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
				function = remember(p, symbol, func() string { return p.unstableSource(value) })
			}
		}
		return function != ""
	})
	return function
}

var _ = register(&rule{
	Message: messages.Rule("use-stable-vm-image", diag.Warning, "The image's {property} is a preview, which can be withdrawn.", "Use a released image."),
	resource: func(p *pass, arm *model.Arm) {
		image := valueAt(arm.Body, "properties", "storageProfile", "imageReference")
		if image == nil {
			return
		}
		image = cmp.Or(p.SymbolOf(image).Value(), image)
		if !isFirst(p, image) {
			return
		}
		for _, name := range [...]string{"offer", "sku", "version"} {
			if containsFold(literalAt(image, name), "preview") {
				p.report(valueAt(image, name).Span(), name)
			}
		}
	},
})
