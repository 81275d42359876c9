package lint

import (
	"cmp"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: messages.Rule("secure-params-in-nested-deploy", diag.Warning,
		`"{name}" is evaluated in the outer scope, so {secret} is written to the deployment's history.`,
		"Turn it into a module, or give its properties expressionEvaluationOptions: { scope: 'inner' }."),
	resource: func(p *pass, arm *model.Arm) {
		if !isOfType(arm, deploymentsType) {
			return
		}
		if _, inline := valueAt(arm.Body, "properties", "template").(*ast.Object); !inline || p.evaluatesInside(arm) {
			return
		}
		var param, list string
		ast.Inspect(arm.Body, func(n ast.Node) bool {
			if symbol := p.SymbolOf(n); isSecureParam(symbol) {
				param = cmp.Or(param, `the secure parameter "`+symbol.Name+`"`)
			} else if call, ok := n.(*ast.Call); ok && p.isListCall(call) && p.readsByID(call) {
				list = cmp.Or(list, "the result of "+call.Name.Name+"()")
			}
			return true
		})
		for _, secret := range [...]string{param, list} {
			if secret != "" {
				p.report(arm.Owner.At, arm.Owner.Name, secret)
			}
		}
	},
})
