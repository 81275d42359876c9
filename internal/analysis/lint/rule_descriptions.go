package lint

import (
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/diag"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
)

var (
	_ = registerDescribed("use-description-outputs", "output", model.OutputValue)
	_ = registerDescribed("use-description-params", "parameter", model.Param)
	_ = registerDescribed("use-description-types", "type", model.TypeAlias)
	_ = registerDescribed("use-description-vars", "variable", model.Variable)
)

func descriptionMessage(name, what string) *messages.Message {
	return messages.Rule(name, config.Off, "The "+what+` "{name}" has no description.`, "Say what it is for in @description.")
}

func registerDescribed(name, what string, kind model.SymbolKind) *rule {
	return register(&rule{Message: descriptionMessage(name, what), symbol: func(p *pass, symbol *model.Symbol) {
		if symbol.Kind == kind && (kind != model.TypeAlias || symbol.Decorator("discriminator") == nil) {
			p.checkDescription(symbol.Decorator("description"), symbol.Name, symbol.At)
		}
	}})
}

func (p *pass) checkDescription(description *ast.Call, name string, at ast.Span) {
	if description == nil {
		p.report(at, name)
	} else if len(description.Args) > 0 {
		if text, known := ast.Literal(description.Args[0]); known && strings.TrimSpace(text) == "" {
			p.report(description.Args[0].Span(), name)
		}
	}
}

var _ = register(&rule{
	Message: descriptionMessage("use-description-type-properties", "property"),
	field: func(p *pass, field *ast.Field) {
		if _, ok := p.Parent(field).(*ast.ObjectType); !ok || enclosing[*ast.TypeDecl](p.linter, field) == nil {
			return
		}
		description := model.Decorator(field.Decorators, "description")
		if name, named := ast.KeyName(field.Key); named {
			p.checkDescription(description, name, field.Key.Span())
		} else if _, bad := field.Type.(*ast.Bad); field.Key == nil && !bad {
			p.checkDescription(description, "*", field.Type.Span())
		}
	},
})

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
