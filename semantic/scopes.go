package semantic

import (
	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// scopeOfResource returns the type of resourceGroup(symbol) or subscription(symbol), and nil for any other call.
func (c *checker) scopeOfResource(x *ast.Call, function *builtins.Function) types.Type {
	if len(x.Args) != 1 || function.Namespace != "az" || function.Name != "resourceGroup" && function.Name != "subscription" {
		return nil
	}
	symbol, index := c.Instance(c.Resolve(x.Args[0]))
	if symbol == nil || symbol.Kind != model.Resource || c.expr(x.Args[0]) == types.Error || !symbol.IsAzure() || symbol.Block.Loop != nil && index == nil {
		return nil
	}
	c.NoteAddition(x, model.ScopeOfResource)
	// The resource stands for each name that the function would take.
	level, args, name := types.SubscriptionScope, x.Args, "subscriptionId"
	if function.Name == "resourceGroup" {
		level, args, name = types.ResourceGroupScope, []ast.Expr{x.Args[0], x.Args[0]}, "name"
	}
	return &types.ScopeRef{Level: level, Args: args, Body: &types.Object{Name: level.String(), Properties: []types.Property{
		{Name: "id", Type: types.AnyString, Flags: types.ReadOnly}, {Name: name, Type: types.AnyString, Flags: types.ReadOnly},
	}}}
}
