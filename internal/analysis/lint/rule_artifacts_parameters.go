package lint

import (
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

const (
	artifactsRule     = "artifacts-parameters"
	artifactsLocation = "_artifactsLocation"
	artifactsToken    = "_artifactsLocationSasToken"
)

var (
	artifactsNotString = messages.Rule(artifactsRule, diag.Warning, `"{name}" should be a string.`, "")
	artifactsNotSecure = messages.Rule(artifactsRule, diag.Warning, `"{name}" holds a secret.`, "Mark it @secure().")
	artifactsDefault   = messages.Rule(artifactsRule, diag.Warning, `If "{name}" has a default, that should be {value}.`, "")
	artifactsNotPassed = messages.Rule(artifactsRule, diag.Warning, `The module "{module}" is not given "{name}".`, "Pass this file's value on.")
)

var _ = register(&rule{
	Message: messages.Rule(artifactsRule, diag.Warning, `"{name}" is of no use without "{other}".`, "Declare both parameters."),
	file:    checkArtifactsParameters,
	module: func(p *pass, arm *model.Arm) {
		if arm.Target == nil {
			return
		}
		for _, parameter := range arm.Target.Parameters {
			isArtifacts := strings.EqualFold(parameter.Name, artifactsLocation) || strings.EqualFold(parameter.Name, artifactsToken)
			if isArtifacts && propertyAt(arm.Body, "params", parameter.Name) == nil {
				p.reportAs(artifactsNotPassed, arm.Owner.At, arm.Owner.Name, parameter.Name)
			}
		}
	},
})

func checkArtifactsParameters(p *pass) {
	location, token := p.paramIgnoringCase(artifactsLocation), p.paramIgnoringCase(artifactsToken)
	switch {
	case location == nil && token == nil:
		return
	case location == nil:
		p.report(token.At, token.Name, artifactsLocation)
		return
	case token == nil:
		p.report(location.At, location.Name, artifactsToken)
		return
	}
	for _, symbol := range [...]*model.Symbol{location, token} {
		if name, ok := symbol.Decl.(*ast.Param).Type.(*ast.TypeName); ok && name.Name != "string" {
			p.reportAs(artifactsNotString, name.Span(), symbol.Name)
		}
	}
	if !isSecureParam(token) {
		p.reportAs(artifactsNotSecure, token.Decl.(*ast.Param).Type.Span(), token.Name)
	}
	if value := defaultValue(location); value != nil {
		url, _ := ast.Literal(value)
		_, afterCall, _ := strings.Cut(strings.ToLower(p.source(value)), "deployment(")
		if !strings.HasPrefix(url, "http") && !strings.Contains(afterCall, ".templatelink") {
			p.reportAs(artifactsDefault, value.Span(), location.Name, "a URL or come from deployment().properties.templateLink")
		}
	}
	if value := defaultValue(token); value != nil {
		if text, literal := ast.Literal(value); !literal || text != "" {
			p.reportAs(artifactsDefault, value.Span(), token.Name, "empty")
		}
	}
}

func (l *linter) paramIgnoringCase(name string) *model.Symbol {
	for _, symbol := range l.Symbols {
		if symbol.Kind == model.Param && strings.EqualFold(symbol.Name, name) {
			return symbol
		}
	}
	return nil
}
