package lint

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

var _ = register(&rule{
	Message: messages.Rule("no-conflicting-metadata", diag.Warning, "@description and @metadata both give a description, and one is lost.", "Keep one of them."),
	symbol: func(p *pass, symbol *model.Symbol) {
		metadata := symbol.Decorator("metadata")
		if metadata == nil || len(metadata.Args) == 0 || symbol.Decorator("description") == nil {
			return
		}
		object, _ := metadata.Args[0].(*ast.Object)
		if description := object.Property("description"); description != nil {
			p.report(description.Key.Span())
		}
	},
})
