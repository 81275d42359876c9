package builtins

import "github.com/bicepx/bicepx/internal/lang/types"

var thisFunctions = []Function{
	{Name: "exists", Namespace: "this", Flags: RunTime, overloads: []overload{{returns: aBool}}},
	{Name: "existingResource", Namespace: "this", Flags: RunTime, overloads: []overload{{returns: existingResource}}},
}

var vaultSecret = Function{Name: "getSecret", Flags: SecureParamOnly, overloads: []overload{{signature: "secret string, version? string", returns: aSecret}}}

func existingResource(c *Call) types.Type {
	if c.Resource == nil {
		return types.Nullable(types.AnyObject)
	}
	return types.Nullable(c.Resource.Body)
}

// ResourceFunction returns the function of a resource with exactly this name, or nil.
func ResourceFunction(resource *types.Resource, name string) *Function {
	azure := resource.Extension == nil
	if azure && name == vaultSecret.Name && resource.Name.Is("Microsoft.KeyVault/vaults") {
		return &vaultSecret
	}
	var overloads []overload
	for _, action := range resource.Actions {
		if action.Name == name {
			overloads = append(overloads, actionForms(action, resource.Name.Version)...)
		}
	}
	if azure && isList(name) {
		overloads = append(overloads, overload{signature: "apiVersion? string, values? object", returns: anything, lastResort: true})
	}
	if overloads == nil {
		return nil
	}
	return &Function{Name: name, Flags: RunTime, overloads: overloads}
}

// actionForms returns the overloads that a resource's type declares. Its input is known for its own version alone.
func actionForms(action types.Action, version string) []overload {
	output := func(*Call) types.Type { return action.Output.Resolve() }
	forms := []overload{{returns: output}}
	if action.Input != nil {
		forms = append(forms, overload{signature: "apiVersion string, values object", returns: output, least: 2, most: 2, params: []parameter{
			{name: "apiVersion", want: &types.StringLiteral{Value: version}},
			{name: "values", want: action.Input.Resolve(), deep: true},
		}})
	}
	return forms
}
