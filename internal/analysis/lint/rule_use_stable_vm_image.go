package lint

import (
	"cmp"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: messages.Rule("use-stable-vm-image", diag.Warning, "The image's {property} is a preview, which can be withdrawn.", "Use a released image."),
	resource: func(p *pass, arm *model.Arm) {
		image := valueAt(arm.Body, "properties", "storageProfile", "imageReference")
		if image == nil {
			return
		}
		image = cmp.Or(p.SymbolOf(image).Value(), image)
		reported := state(p, newMap[ast.Expr, bool])
		if reported[image] {
			return
		}
		reported[image] = true
		for _, name := range [...]string{"offer", "sku", "version"} {
			if containsFold(literalAt(image, name), "preview") {
				p.report(valueAt(image, name).Span(), name)
			}
		}
	},
})
