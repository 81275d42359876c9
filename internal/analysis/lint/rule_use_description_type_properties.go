package lint

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
)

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
