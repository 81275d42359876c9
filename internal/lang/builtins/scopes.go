package builtins

import (
	"sync"

	"github.com/bicepx/bicepx/internal/lang/types"
)

// A scope function has one entry for each set of overloads that some target scope gets. The first that exists wins.
var scopeFunctions = []Function{
	{Name: "tenant", Namespace: "az", in: inAzure, overloads: []overload{{returns: func(*Call) types.Type { return ownTenant() }}}},

	{Name: "managementGroup", Namespace: "az", in: inManagementGroup, overloads: []overload{
		{returns: func(*Call) types.Type { return ownManagementGroup() }},
		{signature: "name string", returns: otherManagementGroup},
	}},
	{Name: "managementGroup", Namespace: "az", in: inAzure, overloads: []overload{{signature: "name string", returns: otherManagementGroup}}},

	{Name: "subscription", Namespace: "az", in: withinSubscription, overloads: []overload{
		{returns: func(*Call) types.Type { return ownSubscription() }},
		{signature: "id string", returns: otherSubscription},
	}},
	{Name: "subscription", Namespace: "az", in: inTemplate, overloads: []overload{{signature: "id string", returns: otherSubscription}}},

	{Name: "resourceGroup", Namespace: "az", in: inGroup, overloads: []overload{
		{returns: func(*Call) types.Type { return ownGroup() }},
		{signature: "name string", returns: otherGroup},
		{signature: "subscriptionId string, name string", returns: otherGroup},
	}},
	{Name: "resourceGroup", Namespace: "az", in: withinSubscription, overloads: []overload{
		{signature: "name string", returns: otherGroup},
		{signature: "subscriptionId string, name string", returns: otherGroup},
	}},
	{Name: "resourceGroup", Namespace: "az", in: inTemplate, overloads: []overload{{signature: "subscriptionId string, name string", returns: otherGroup}}},

	{Name: "deployment", Namespace: "az", in: inGroup, overloads: []overload{{returns: func(c *Call) types.Type { return deployment(c, "name", groupDeployment) }}}},
	{Name: "deployment", Namespace: "az", in: inAzure, overloads: []overload{{returns: func(c *Call) types.Type { return deployment(c, "name location", wideDeployment) }}}},
	{Name: "deployer", Namespace: "az", in: inAzure, overloads: []overload{{returns: func(*Call) types.Type { return deployer() }}}},
}

func inTemplate(ctx Context) bool { return !ctx.Params }
func inAzure(ctx Context) bool    { return !ctx.Params && ctx.TargetScope != types.LocalScope }
func inGroup(ctx Context) bool    { return targets(ctx, types.ResourceGroupScope) }

func inManagementGroup(ctx Context) bool { return targets(ctx, types.ManagementGroupScope) }

func withinSubscription(ctx Context) bool {
	return targets(ctx, types.SubscriptionScope|types.ResourceGroupScope)
}

// targets holds for a file whose target scope is wrong, and so unknown, lest that one mistake become many.
func targets(ctx Context, scopes types.Scope) bool {
	return !ctx.Params && ctx.TargetScope&^scopes == 0
}

func otherManagementGroup(c *Call) types.Type { return otherScope(c, types.ManagementGroupScope) }
func otherSubscription(c *Call) types.Type    { return otherScope(c, types.SubscriptionScope) }
func otherGroup(c *Call) types.Type           { return otherScope(c, types.ResourceGroupScope) }

// otherScope is a scope that can only be deployed to. Nothing can be read from it.
func otherScope(c *Call, level types.Scope) types.Type {
	return &types.ScopeRef{Level: level, Args: c.Node.Args, Body: &types.Object{Name: level.String()}}
}

func ownScope(level types.Scope, texts string, others ...types.Property) types.Type {
	return &types.ScopeRef{Level: level, Body: record(level.String(), texts, others...)}
}

var (
	ownTenant = sync.OnceValue(func() types.Type {
		return ownScope(types.TenantScope, "tenantId country countryCode displayName")
	})
	ownManagementGroup = sync.OnceValue(func() types.Type {
		details := record("details", "version updatedTime updatedBy", field("parent", record("parent", "id name type")))
		return ownScope(types.ManagementGroupScope, "id name type", field("properties", record("properties", "tenantId displayName", field("details", details))))
	})
	ownSubscription = sync.OnceValue(func() types.Type {
		return ownScope(types.SubscriptionScope, "id subscriptionId tenantId displayName")
	})
	ownGroup = sync.OnceValue(func() types.Type {
		return ownScope(types.ResourceGroupScope, "id name type location managedBy",
			field("tags", &types.Object{Name: "Tags", Rest: &types.Property{Type: types.AnyString}}),
			field("properties", record("properties", "provisioningState")))
	})
	deployer        = sync.OnceValue(func() types.Type { return record("deployer", "objectId tenantId userPrincipalName") })
	groupDeployment = sync.OnceValue(func() types.Type { return newDeployment("name") })
	wideDeployment  = sync.OnceValue(func() types.Type { return newDeployment("name location") })
)

func deployment(c *Call, texts string, plain func() types.Type) types.Type {
	if c.Metadata == nil {
		return plain()
	}
	return newDeployment(texts, field("metadata", c.Metadata))
}

func newDeployment(texts string, template ...types.Property) types.Type {
	return record("deployment", texts, field("properties", record("properties", "",
		field("template", record("template", "contentVersion", template...)),
		field("templateLink", record("templateLink", "id uri")))))
}
