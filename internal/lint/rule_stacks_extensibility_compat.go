package lint

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/messages"
	"github.com/bicepx/bicepx/internal/model"
	"github.com/bicepx/bicepx/internal/types"
)

const stacksRule = "stacks-extensibility-compat"

var stacksNeedlessReference = messages.Rule(stacksRule, diag.Info,
	"A deployment stack takes a key vault reference only for a secure setting of an extension.", "Give the value itself.")

var _ = register(&rule{
	Message: messages.Rule(stacksRule, diag.Info,
		"A deployment stack takes a secure setting of an extension only as a key vault reference.", "Use getSecret(), or pass on another extension's setting."),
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
	module: func(p *pass, arm *model.Arm) {
		if configs, ok := arm.Body.Value("extensionConfigs").(*ast.Object); ok {
			for _, member := range configs.Members {
				if property, ok := member.(*ast.Property); ok {
					p.checkExtensionSettings(property.Value)
				}
			}
		}
	},
})

func (p *pass) checkExtensionSettings(x ast.Expr) {
	settings, ok := x.(*ast.Object)
	if !ok || !p.Config.Features.ModuleExtensionConfigs {
		return
	}
	for _, member := range settings.Members {
		property, ok := member.(*ast.Property)
		if !ok || p.Expected(property.Value) == nil || p.TypeOf(property.Value) == types.Error {
			continue
		}
		secure := types.NonNull(p.Expected(property.Value)).Has(types.Secure)
		if isReference := p.isSecretReference(property.Value); secure && !isReference {
			p.report(property.Value.Span())
		} else if !secure && isReference {
			p.reportAs(stacksNeedlessReference, property.Value.Span())
		}
	}
}

// isSecretReference reports whether x is getSecret(), or a secure setting that this file's own extension was given.
func (l *linter) isSecretReference(x ast.Expr) bool {
	x = ast.Unwrap(x)
	if choice, ok := x.(*ast.Ternary); ok {
		return l.isSecretReference(choice.Then) && l.isSecretReference(choice.Else)
	}
	setting, ok := asAccess(x)
	if !ok {
		return l.callOf(x, "getSecret") != nil
	}
	settings, ok := asAccess(setting.base)
	if !ok || settings.name() != "config" {
		return false
	}
	extension := l.SymbolOf(settings.base)
	return extension != nil && extension.Kind == model.Namespace && types.NonNull(l.TypeOf(x)).Has(types.Secure)
}
