package semantic

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// describeInterface fills in what other files see of this one.
func (c *checker) describeInterface() {
	for _, symbol := range c.Symbols {
		switch decl := symbol.Decl.(type) {
		case *ast.Param:
			_, optional := decl.Type.(*ast.NullableType)
			c.Parameters = append(c.Parameters, model.Parameter{
				Name:     symbol.Name,
				Type:     symbol.Type,
				Required: decl.Default == nil && !optional && !types.IsNullable(symbol.Type),
				Secure:   types.NonNull(symbol.Type).Has(types.Secure) || model.Decorator(decl.Decorators, "secure") != nil,
			})
		case *ast.Output:
			_, secure := c.secrets.Path(symbol.Type)
			c.Outputs = append(c.Outputs, model.Output{Name: symbol.Name, Type: symbol.Type, Secure: secure})
		case *ast.Var, *ast.TypeDecl, *ast.Func:
			if symbol.Decorator("export") != nil {
				c.Exports = append(c.Exports, &model.Export{
					Name: symbol.Name, Kind: symbol.Kind, Type: symbol.Type, Signature: symbol.Signature, Symbol: symbol,
				})
			}
		}
	}
}
