package lint

import (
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
