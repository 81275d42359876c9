package lint

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/messages"
	"github.com/bicepx/bicepx/internal/model"
)

var _ = register(&rule{
	Message: messages.Rule("no-explicit-any", diag.Warning, "The type any switches checking off.", "Use a type that says what the value is."),
	typeName: func(p *pass, t ast.Type) {
		if p.builtinTypeName(t) == "any" {
			p.report(t.Span())
		}
	},
})

// builtinTypeName returns the name in a type such as object or sys.object, unless the file gives it another meaning.
func (l *linter) builtinTypeName(t ast.Type) string {
	switch t := t.(type) {
	case *ast.TypeName:
		if l.SymbolOf(t) == nil {
			return t.Name
		}
	case *ast.TypeSelect:
		namespace, ok := t.X.(*ast.TypeName)
		if symbol := l.SymbolOf(t.X); ok && namespace.Name == "sys" && (symbol == nil || symbol.Kind == model.Namespace) {
			return t.Name.Name
		}
	}
	return ""
}
