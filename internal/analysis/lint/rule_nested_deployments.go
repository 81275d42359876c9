package lint

import (
	"cmp"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/analysis/facts"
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

var _ = register(&rule{
	Message: messages.Rule("nested-deployment-template-scoping", diag.Error,
		`This template is evaluated in its own scope, where "{name}" does not exist.`, "Pass the value as a parameter of the deployment, or use a module."),
	resource: func(p *pass, arm *model.Arm) {
		if !isOfType(arm, deploymentsType) {
			return
		}
		template := valueAt(arm.Body, "properties", "template")
		if template == nil || !p.evaluatesInside(arm) {
			return
		}
		p.eachUse(template, func(use ast.Node, symbol *model.Symbol) {
			if symbol.Kind < model.Namespace {
				p.report(use.Span(), symbol.Name)
			}
		})
	},
})

// evaluatesInside reports whether ARM evaluates the expressions of a nested deployment's template in its own scope.
func (p *pass) evaluatesInside(deployment *model.Arm) bool {
	scope, _ := p.Constant(valueAt(deployment.Body, "properties", "expressionEvaluationOptions", "scope"))
	return strings.EqualFold(scope, "inner") || facts.Of(p.File).NeedsVersion2()
}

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
