package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

var _ = register(&rule{
	Message: messages.Rule("secure-parameter-default", diag.Warning,
		`Anyone who can read the template can read the default of the secure parameter "{name}".`, "Remove the default, or use an empty value or newGuid()."),
	symbol: func(p *pass, symbol *model.Symbol) {
		value := defaultValue(symbol)
		if value == nil || !isSecureParam(symbol) || p.TypeOf(value).Has(types.Secure) {
			return
		}
		text, isText := ast.Literal(value)
		object, isObject := value.(*ast.Object)
		isEmpty := isText && text == "" || isObject && len(object.Members) == 0
		if !isEmpty && !model.Contains(value, func(n ast.Node) bool { return p.callOf(n, "newGuid") != nil }) {
			p.report(value.Span(), symbol.Name)
		}
	},
})

var _ = register(&rule{
	Message: messages.Rule("secure-secrets-in-params", diag.Warning,
		`The parameter "{name}" seems to hold a secret, which would be kept in the deployment's history.`, "Mark it @secure()."),
	symbol: func(p *pass, symbol *model.Symbol) {
		if symbol.Kind != model.Param || isSecureParam(symbol) || symbol.Type == nil {
			return
		}
		if symbol.Type.Has(types.Secure) && !p.isSecureOnlyInAzure(symbol.Decl.(*ast.Param).Type) {
			return
		}
		if slices.ContainsFunc(symbol.Reads, isSecureParam) || namesSecret(symbol.Name) && canBeSecure(symbol.Type) {
			p.report(symbol.At, symbol.Name)
		}
	},
})

// isSecureOnlyInAzure reports whether a type is part of a resource's, with no @secure on the way. The template then
// declares a plain string, even where Azure marks the property as sensitive.
func (p *pass) isSecureOnlyInAzure(t ast.Type) bool {
	source := p.SourceOf(t)
	return source.IsResourceDerived() && !source.Has("secure")
}

func namesSecret(name string) bool {
	name = strings.ToLower(name)
	mentions := func(word string) bool { return strings.Contains(name, word) }
	return slices.ContainsFunc([]string{"password", "pwd", "secret", "accountkey", "acctkey"}, mentions) &&
		!slices.ContainsFunc([]string{"secretpermissions", "secretversion", "secreturi", "secreturl", "secretname"}, mentions)
}

func canBeSecure(t types.Type) bool {
	return isString(t) || t != types.Any && t != types.Error && types.Assignable(t, types.AnyObject)
}

var _ = register(&rule{
	Message: messages.Rule("secure-params-in-parameters-file", diag.Warning,
		`"{name}" is not secure, but is made from the secure parameter "{secret}".`, "Mark it @secure() in the template, or leave the secret out."),
	symbol: func(p *pass, symbol *model.Symbol) {
		assignment, ok := symbol.Decl.(*ast.Assignment)
		if !ok {
			return
		}
		flow := state(p, newSecretFlow)
		if secure, declared := flow.secure[symbol.Name]; declared && !secure {
			if secret := flow.source(symbol); secret != nil {
				p.report(assignment.Value.Span(), symbol.Name, secret.Name)
			}
		}
	},
})

type secretFlow struct {
	secure  map[string]bool // for each parameter of the template
	sources map[*model.Symbol]*model.Symbol
}

func newSecretFlow(p *pass) secretFlow {
	flow := secretFlow{map[string]bool{}, map[*model.Symbol]*model.Symbol{}}
	if _, template := p.Using(); template != nil {
		for _, parameter := range template.Parameters {
			flow.secure[parameter.Name] = parameter.HoldsSecret(&p.secrets)
		}
	}
	return flow
}

// source returns a secure parameter that a symbol is or reads, however indirectly, or nil.
func (f secretFlow) source(symbol *model.Symbol) *model.Symbol {
	if symbol.Kind == model.Assignment && f.secure[symbol.Name] {
		return symbol
	}
	if _, seen := f.sources[symbol]; !seen {
		f.sources[symbol] = nil
		for _, read := range symbol.Reads {
			f.sources[symbol] = cmp.Or(f.sources[symbol], f.source(read))
		}
	}
	return f.sources[symbol]
}

var _ = register(&rule{
	Message: messages.Rule("use-secure-value-for-secure-inputs", diag.Warning,
		`"{name}" takes a secret, but this value is not secure, so it can be read from the template or the deployment's history.`, "Use a parameter that is marked @secure()."),
	property: func(p *pass, property *ast.Property) {
		expected := p.Expected(property.Value)
		if expected == nil || !expected.Has(types.Secure) || enclosing[*ast.Resource](p.linter, property) == nil {
			return
		}
		if slices.ContainsFunc(types.Members(p.TypeOf(property.Value)), isExposed) && p.knownAtStart(property.Value) {
			name, _ := ast.KeyName(property.Key)
			p.report(property.Value.Span(), name)
		}
	},
})

func isExposed(t types.Type) bool {
	if literal, ok := t.(*types.StringLiteral); ok && literal.Value == "" {
		return false
	}
	return t != types.Error && t != types.Null && t != types.Never && !t.Has(types.Secure)
}

var _ = register(&rule{
	Message: messages.Rule("adminusername-should-not-be-literal", diag.Warning,
		"The administrator's name is fixed in the source, where anyone can read it.", "Take it from a parameter."),
	property: func(p *pass, property *ast.Property) {
		if name, _ := ast.KeyName(property.Key); !strings.EqualFold(name, "adminUsername") {
			return
		}
		if _, fixed := p.Constant(property.Value); fixed && enclosing[*ast.Resource](p.linter, property) != nil {
			p.report(property.Value.Span())
		}
	},
})
