package bodies

import (
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Test returns the type of the body of a test. One that is meant to fail may give a parameter any value, or none.
func Test(target *model.Interface, fails bool) *types.Object {
	if fails {
		lenient := &model.Interface{}
		for _, parameter := range target.Parameters {
			lenient.Parameters = append(lenient.Parameters, model.Parameter{Name: parameter.Name, Type: types.Any})
		}
		target = lenient
	}
	text := &types.String{MinLength: types.Limit(1)}
	clouds := &types.Union{Members: []types.Type{
		&types.StringLiteral{Value: "AzureChinaCloud"}, &types.StringLiteral{Value: "AzureCloud"}, &types.StringLiteral{Value: "AzureUSGovernment"},
	}}
	properties := []types.Property{
		*Module(target, target.TargetScope).Body.Property("params"),
		{Name: "known", Type: &types.Object{Name: "known", Rest: &types.Property{Type: types.AnyObject}}},
		{Name: "cloud", Type: clouds},
	}
	for _, name := range [...]string{"fails", "tenantId", "managementGroupId", "subscriptionId", "resourceGroup", "location", "deploymentName", "time"} {
		properties = append(properties, types.Property{Name: name, Type: text})
	}
	return &types.Object{Name: "test", Properties: properties}
}

// TestResult returns the type of the symbol of a test. One that is meant to fail has only its error.
func TestResult(target *model.Interface, fails bool) *types.Object {
	if fails {
		return &types.Object{Name: "test", Properties: []types.Property{{Name: "error", Type: types.AnyString, Flags: types.ReadOnly}}}
	}
	return &types.Object{Name: "test", Properties: []types.Property{
		*Module(target, target.TargetScope).Body.Property("outputs"),
		{Name: "resources", Type: &types.Array{Item: types.AnyObject}, Flags: types.ReadOnly},
	}}
}
