package builtins

import (
	"sync"

	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/types"
)

var azureFunctions = []Function{
	{Name: "resourceId", Namespace: "az", in: inAzure, overloads: []overload{
		{signature: "type string, name+ string", returns: aString},
		{signature: "subscriptionId string, type string, name+ string", returns: aString},
		{signature: "group string, type string, name+ string", returns: aString},
		{signature: "subscriptionId string, group string, type string, name+ string", returns: aString},
	}},
	{Name: "subscriptionResourceId", Namespace: "az", in: inAzure, overloads: []overload{
		{signature: "type string, name+ string", returns: aString},
		{signature: "subscriptionId string, type string, name+ string", returns: aString},
	}},
	{Name: "managementGroupResourceId", Namespace: "az", in: inAzure, overloads: []overload{
		{signature: "type string, name+ string", returns: aString},
		{signature: "managementGroup string, type string, name+ string", returns: aString},
	}},
	{Name: "tenantResourceId", Namespace: "az", Flags: Pure, in: inAzure, overloads: []overload{{signature: "type string, name+ string", returns: aString}}},
	{Name: "extensionResourceId", Namespace: "az", Flags: Pure, in: inAzure, overloads: []overload{{signature: "baseId string, type string, name+ string", returns: aString}}},

	{Name: "environment", Namespace: "az", in: inAzure, overloads: []overload{{returns: func(*Call) types.Type { return environment() }}}},
	{Name: "roleDefinitions", Namespace: "az", in: inAzure, overloads: []overload{{signature: "name string", returns: func(*Call) types.Type { return roleDefinition() }}}},
	{Name: "getRoleAssignmentName", Namespace: "az", in: inAzure, overloads: []overload{{signature: "inputs roleAssignment", returns: aString}}},
	{Name: "providers", Namespace: "az", in: inAzure, overloads: []overload{{signature: "namespace string, type? string", returns: provider}}},
	{Name: "pickZones", Namespace: "az", in: inAzure, overloads: []overload{{signature: "namespace string, type string, location string, count? int, offset? int", returns: anArray}}},

	{Name: "reference", Namespace: "az", Flags: RunTime, in: inAzure, overloads: []overload{{signature: "resource string, apiVersion? string, full? string", returns: anObject}}},
	{Name: "toLogicalZone", Namespace: "az", Flags: RunTime, in: inAzure, overloads: []overload{{signature: "subscriptionId string, location string, zone string", returns: aString}}},
	{Name: "toLogicalZones", Namespace: "az", Flags: RunTime, in: inAzure, overloads: []overload{{signature: "subscriptionId string, location string, zones array", returns: someStrings}}},
	{Name: "toPhysicalZone", Namespace: "az", Flags: RunTime, in: inAzure, overloads: []overload{{signature: "subscriptionId string, location string, zone string", returns: aString}}},
	{Name: "toPhysicalZones", Namespace: "az", Flags: RunTime, in: inAzure, overloads: []overload{{signature: "subscriptionId string, location string, zones array", returns: someStrings}}},
}

// listFunction returns listKeys or any other of its family, called with a resource's id.
func listFunction(name string) *Function {
	return &Function{Name: name, Namespace: "az", Flags: RunTime, overloads: []overload{
		{signature: "resource string, apiVersion string, values? object", returns: anything},
	}}
}

var (
	environment = sync.OnceValue(func() types.Type {
		return record("environment",
			"name activeDirectoryDataLake batch gallery graph graphAudience media portal resourceManager sqlManagement vmImageAliasDoc",
			field("authentication", record("authentication", "identityProvider loginEndpoint tenant", field("audiences", stringArray))),
			field("suffixes", record("suffixes", `acrLoginServer azureDatalakeAnalyticsCatalogAndJob azureDatalakeStoreFileSystem
				azureFrontDoorEndpointSuffix keyvaultDns sqlServerHostname storage`)))
	})
	roleDefinition = sync.OnceValue(func() types.Type { return record("roleDefinition", "id roleDefinitionId") })
)

func roleAssignmentInputs() types.Type {
	inputs := record("inputs", "scope principalId roleDefinitionId")
	for i := range inputs.Properties {
		inputs.Properties[i].Flags = types.Required
	}
	return inputs
}

func provider(c *Call) types.Type {
	c.Report(messages.CallDeprecated.At(c.Node.Name.Span(), c.Node.Name.Name))
	resourceType := record("ProviderResource", "resourceType", field("locations", stringArray), field("apiVersions", stringArray))
	if len(c.Args) == 2 {
		return resourceType
	}
	return record("Provider", "namespace", field("resourceTypes", &types.Array{Item: resourceType}))
}
