package semantic

import (
	"slices"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/builtins"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// callOnSeveral types a function of a value that may be resources of several types or versions, or whose type has been
// lost, as in accounts[key].listKeys(). It returns nil unless all of them have the function.
func (c *checker) callOnSeveral(x *ast.Call, t types.Type) types.Type {
	members := types.Members(types.NonNull(t))
	if t == types.Any {
		members = c.resourcesBehind(x.Receiver)
	}
	if len(members) == 0 || slices.ContainsFunc(members, func(member types.Type) bool {
		resource, isResource := member.(*types.Resource)
		return !isResource || builtins.ResourceFunction(resource, x.Name.Name) == nil
	}) {
		return nil
	}
	first := members[0].(*types.Resource)
	result := c.callBuiltin(x, builtins.ResourceFunction(first, x.Name.Name), first)
	if result != types.Error && slices.ContainsFunc(members, func(member types.Type) bool { return !member.(*types.Resource).Name.Is(first.Name.Type) }) {
		return types.Any
	}
	return result
}

// resourcesBehind returns the types of the resources that may flow into x whole.
func (c *checker) resourcesBehind(x ast.Expr) (resources []types.Type) {
	c.EachSource(x, func(name ast.Expr, symbol *model.Symbol) bool {
		if symbol.Block == nil {
			return true
		}
		whole := c.Wrapped(name)
		if index, ok := c.Parent(whole).(*ast.Index); ok && symbol.Block.Loop != nil {
			whole = c.Wrapped(index)
		}
		if symbol.Block.Type != nil && (whole == x || model.BaseOf(c.Parent(whole)) != whole) {
			resources = append(resources, symbol.Block.Type)
		}
		return false
	})
	return resources
}
