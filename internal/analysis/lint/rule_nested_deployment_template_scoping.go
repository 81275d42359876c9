package lint

import (
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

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
