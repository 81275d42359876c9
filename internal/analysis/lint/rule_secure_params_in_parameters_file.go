package lint

import (
	"cmp"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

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
