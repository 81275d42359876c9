package lint

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: messages.Rule("no-hardcoded-outputs", config.Off,
		`The output "{name}" is a constant, which its readers get only once this file is deployed.`, "Export a variable instead."),
	symbol: func(p *pass, symbol *model.Symbol) {
		if output, ok := symbol.Decl.(*ast.Output); ok && !model.Contains(output.Value, p.isComputed) {
			p.report(output.Value.Span(), symbol.Name)
		}
	},
})

func (l *linter) isComputed(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.Int, *ast.Bool, *ast.Null, *ast.Unary, *ast.Paren, *ast.Array, *ast.Object, *ast.Property:
		return false
	case *ast.String:
		return len(n.Holes) > 0
	case *ast.Ident:
		property, ok := l.Parent(n).(*ast.Property)
		return !ok || property.Key != node
	}
	return true
}
