package lint

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

const deploymentsType = "Microsoft.Resources/deployments"

var _ = register(&rule{
	Message: messages.Rule("no-deployments-resources", diag.Warning, `"{name}" is a nested deployment written by hand, so nothing in it is checked.`, "Use a module."),
	resource: func(p *pass, arm *model.Arm) {
		if isOfType(arm, deploymentsType) && arm == arm.Owner.Block.Arms[0] {
			p.report(arm.Owner.Decl.(*ast.Resource).Type.Span(), arm.Owner.Name)
		}
	},
})
