package lint

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/types"
)

const stacksRule = "stacks-extensibility-compat"

var stacksNeedlessReference = messages.Rule(stacksRule, diag.Info,
	"A deployment stack takes a key vault reference only for a secure setting of an extension.", "Give the value itself.")

var _ = register(&rule{
	Message: messages.Rule(stacksRule, diag.Info,
		"A deployment stack takes a secure setting of an extension only as a key vault reference.", "Use getSecret() in the parameters file."),
	file: func(p *pass) {
		for _, decl := range p.Tree.Decls {
			switch d := decl.(type) {
			case *ast.Extension:
				p.checkExtensionSettings(d.Config)
			case *ast.ExtensionConfig:
				p.checkExtensionSettings(d.Config)
			}
		}
	},
})

func (p *pass) checkExtensionSettings(settings ast.Expr) {
	for _, property := range propertiesOf(settings) {
		if !p.Config.Features.ModuleExtensionConfigs || p.Expected(property.Value) == nil || p.TypeOf(property.Value) == types.Error {
			continue
		}
		secure := types.NonNull(p.Expected(property.Value)).Has(types.Secure)
		if isReference := p.callOf(property.Value, "getSecret") != nil; secure && !isReference {
			p.report(property.Value.Span())
		} else if !secure && isReference {
			p.reportAs(stacksNeedlessReference, property.Value.Span())
		}
	}
}
