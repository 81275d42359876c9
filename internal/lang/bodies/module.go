package bodies

import (
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

var deploymentName = &types.String{MinLength: types.Limit(1), MaxLength: types.Limit(64), Pattern: `^[-\w._()]+$`}

var moduleIdentity = &types.Object{Name: "identity", Properties: []types.Property{
	{Name: "type", Flags: types.Required, Type: &types.Union{Members: []types.Type{
		&types.StringLiteral{Value: "None"}, &types.StringLiteral{Value: "UserAssigned"},
	}}},
	{Name: "userAssignedIdentities", Type: types.AnyObject},
}}

// Module returns the type of a module that deploys target from a file whose own scope is caller.
func Module(target *model.Interface, caller types.Scope) *types.Module {
	params := &types.Object{Name: "params", Properties: make([]types.Property, len(target.Parameters))}
	paramsFlags := types.WriteOnly
	for i, parameter := range target.Parameters {
		flags := types.WriteOnly | types.ImplicitNull
		if parameter.Required {
			flags, paramsFlags = types.WriteOnly|types.Required, paramsFlags|types.Required
		}
		params.Properties[i] = types.Property{Name: parameter.Name, Type: parameter.Type, Flags: flags}
	}
	outputs := &types.Object{Name: "outputs", Properties: make([]types.Property, len(target.Outputs))}
	for i, output := range target.Outputs {
		outputs.Properties[i] = types.Property{Name: output.Name, Type: output.Type, Flags: types.ReadOnly}
	}
	scopeFlags := link
	if target.TargetScope != caller {
		scopeFlags |= types.Required
	}
	return &types.Module{Scopes: target.TargetScope, Body: &types.Object{Name: "module", Properties: []types.Property{
		{Name: "name", Type: deploymentName, Flags: types.DeployTimeConstant | types.ReadableAtStart | types.LoopVariant},
		{Name: "scope", Type: &types.ScopeRef{Level: target.TargetScope}, Flags: scopeFlags},
		{Name: "params", Type: params, Flags: paramsFlags},
		{Name: "outputs", Type: outputs, Flags: types.ReadOnly},
		{Name: "dependsOn", Type: dependencies, Flags: types.WriteOnly | types.NoAny},
		{Name: "identity", Type: moduleIdentity, Flags: types.DeployTimeConstant},
	}}}
}

// ModuleArm returns the body of a module that is an arm of a resource.
func ModuleArm(module *types.Module) *types.Object {
	body := draft{module.Body.Clone()}
	body.set("resourceName", types.AnyString, types.WriteOnly|types.DeployTimeConstant)
	return body.Object
}
