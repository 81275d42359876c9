package lint

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/analysis/facts"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

var _ = register(&rule{
	Message: messages.Rule("prefer-unquoted-property-names", diag.Warning, "This property's name needs no quotes.", "Write {form}."),
	property: func(p *pass, property *ast.Property) {
		if name, _ := ast.Literal(property.Key); needsNoQuotes(name) {
			p.report(property.Key.Span(), name)
			p.replace(safeFix, "Remove the quotes", property.Key.Span(), name)
		}
	},
	access: func(p *pass, a access) {
		name, _ := ast.Literal(a.key)
		if !needsNoQuotes(name) {
			return
		}
		form := "." + name
		if a.safe {
			form = ".?" + name
		}
		brackets := ast.Span{Start: a.base.Span().End, End: a.Span().End}
		p.report(brackets, form)
		if _, isNumber := a.base.(*ast.Int); !isNumber {
			// Of a resource or module, or a variable that stands for one, the two forms can be different reads.
			safe := !model.Contains(a.base, func(n ast.Node) bool {
				symbol := p.SymbolOf(n)
				return symbol != nil && (symbol.Block != nil || facts.Of(p.File).IsInline(symbol))
			})
			p.replace(safe, "Write "+form, brackets, form)
		}
	},
})

func needsNoQuotes(name string) bool {
	return types.IsIdentifier(name) && name != "true" && name != "false" && name != "null"
}
