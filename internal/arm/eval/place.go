package eval

import (
	"fmt"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/armid"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

type level string

const (
	inGroup           level = "a resource group"
	inSubscription    level = "a subscription"
	inManagementGroup level = "a management group"
	inTenant          level = "the tenant"
)

// place is the scope of a deployment, with its name and location.
type place struct {
	level                                level
	managementGroup, subscription, group ojson.Value
	name, location                       ojson.Value
}

func known(value, function, key string) ojson.Value {
	if value == "" {
		return property(symbol(function), key)
	}
	return ojson.String(value)
}

func rootPlace(template ojson.Object, o Options) (place, error) {
	at := place{
		level:           inGroup,
		managementGroup: known(o.ManagementGroup, "managementGroup", "name"),
		subscription:    known(o.SubscriptionID, "subscription", "subscriptionId"),
		group:           known(o.ResourceGroup, "resourceGroup", "name"),
		name:            known(o.DeploymentName, "deployment", "name"),
		location:        known(o.Location, "deployment", "location"),
	}
	switch schema := fold(ojson.StringAt(template, "$schema")); {
	case strings.Contains(schema, "/subscriptiondeploymenttemplate"):
		at.level = inSubscription
	case strings.Contains(schema, "/managementgroupdeploymenttemplate"):
		at.level = inManagementGroup
	case strings.Contains(schema, "/tenantdeploymenttemplate"):
		at.level = inTenant
	}
	extra := ""
	switch {
	case o.ResourceGroup != "" && at.level != inGroup:
		extra = "resource group"
	case o.SubscriptionID != "" && !at.hasSubscription():
		extra = "subscription"
	case o.ManagementGroup != "" && at.level != inManagementGroup:
		extra = "management group"
	default:
		return at, nil
	}
	return at, fmt.Errorf("the template deploys to %s, so it takes no %s", at.level, extra)
}

func (p place) hasSubscription() bool { return p.level == inGroup || p.level == inSubscription }

func (p place) scope(h *holes) armid.Scope {
	switch p.level {
	case inGroup:
		return armid.Scope{Subscription: h.text(p.subscription), Group: h.text(p.group)}
	case inSubscription:
		return armid.Scope{Subscription: h.text(p.subscription)}
	case inManagementGroup:
		return armid.Scope{ManagementGroup: h.text(p.managementGroup)}
	}
	return armid.Scope{}
}

// id is the id of the scope, which is empty for the tenant.
func (p place) id() pieces {
	var h holes
	return h.fill(p.scope(&h).ID())
}

func (p place) at(l level) place {
	p.level = l
	return p
}

// describeScope is tenant(), managementGroup(), subscription(), resourceGroup() or deployment().
func (e env) describeScope(function string) (ojson.Value, error) {
	switch p := e.place; {
	case function == "deployment":
		o := ojson.Object{{Key: "name", Value: p.name}, {Key: "location", Value: p.location}, {Key: "properties", Value: e.deploymentProperties()}}
		if p.level == inGroup {
			return o.Without("location"), nil
		}
		return o, nil
	case function == "tenant":
		return append(unknownMembers(symbol("tenant"), "countryCode", "displayName"),
			ojson.Member{Key: "id", Value: e.scopeID("tenant", piecesOf(ojson.String("/tenants/"), e.tenantID()))},
			ojson.Member{Key: "tenantId", Value: e.tenantID()}), nil
	case function == "managementgroup" && p.level == inManagementGroup:
		return append(ojson.Object{
			{Key: "id", Value: e.scopeID("managementGroup", p.id())},
			{Key: "name", Value: p.managementGroup},
			ojson.Text("type", "Microsoft.Management/managementGroups"),
		}, unknownMembers(e.scopeSymbol("managementGroup", inManagementGroup), "properties")...), nil
	case function == "subscription" && p.hasSubscription():
		return append(ojson.Object{
			{Key: "id", Value: e.scopeID("subscription", p.at(inSubscription).id())},
			{Key: "subscriptionId", Value: p.subscription},
			{Key: "tenantId", Value: e.tenantID()},
		}, unknownMembers(e.scopeSymbol("subscription", inSubscription), "displayName", "state")...), nil
	case function == "resourcegroup" && p.level == inGroup:
		return append(ojson.Object{
			{Key: "id", Value: e.scopeID("resourceGroup", p.id())},
			{Key: "name", Value: p.group},
			ojson.Text("type", armid.GroupType),
			{Key: "location", Value: e.groupLocation()},
		}, unknownMembers(e.scopeSymbol("resourceGroup", inGroup), "tags", "managedBy", "properties")...), nil
	}
	return nil, fmt.Errorf("%s(): it has no meaning in a deployment to %s", function, e.place.level)
}

// deploymentProperties leaves unknown what depends on how the deployment is started.
func (e env) deploymentProperties() ojson.Object {
	header := e.result.Template.Without("definitions", "parameters", "variables", "functions", "resources", "outputs")
	rest := unknownMembers(property(symbol("deployment"), "properties"), "templateLink", "templateHash", "parameters", "mode")
	return append(ojson.Object{{Key: "template", Value: header}}, rest...)
}

func (r *run) tenantID() ojson.Value { return known(r.TenantID, "tenant", "tenantId") }

// groupLocation is known for a group that this deployment writes, and for the one that it was started in.
func (e env) groupLocation() ojson.Value {
	id := e.join(e.place.id())
	if written := e.groups[e.key(id)]; written != nil && written.Body.GetFold("location") != nil {
		return written.Body.GetFold("location")
	}
	if group, err := e.fetch(id); err == nil && group.GetFold("location") != nil {
		return group.GetFold("location")
	}
	group := e.scopeSymbol("resourceGroup", inGroup)
	if e.root.level == inGroup && group.scope == nil && e.Location != "" {
		return ojson.String(e.Location)
	}
	return property(group, "location")
}

// scopeSymbol is the call that describes a scope. It is spelled alike in every scope, so it notes one that is not the root's.
func (e env) scopeSymbol(function string, l level) *Unknown {
	u := symbol(function)
	if e.depth == 0 {
		return u
	}
	if id := e.join(e.place.at(l).id()); e.key(id) != e.key(e.join(e.root.at(l).id())) {
		u.scope = id
	}
	return u
}

func unknownMembers(of *Unknown, keys ...string) ojson.Object {
	members := make(ojson.Object, len(keys))
	for i, key := range keys {
		members[i] = ojson.Member{Key: key, Value: property(of, key)}
	}
	return members
}

// scopeID gives resourceGroup().id as just that when no part of it is known, which is how Microsoft's snapshots have it.
func (r *run) scopeID(function string, id pieces) ojson.Value {
	v := r.join(id)
	if u, ok := v.(*Unknown); ok && !u.secret && r.key(v) == r.key(r.join(unknownScopeID(function))) {
		return property(symbol(function), "id")
	}
	return v
}

// unknownScopeID spells out the id of a scope of which nothing is known.
func unknownScopeID(function string) pieces {
	nowhere, _ := rootPlace(nil, Options{})
	switch function {
	case "resourceGroup":
		return nowhere.id()
	case "subscription":
		return nowhere.at(inSubscription).id()
	case "managementGroup":
		return nowhere.at(inManagementGroup).id()
	case "tenant":
		return piecesOf(ojson.String("/tenants/"), known("", "tenant", "tenantId"))
	}
	return nil
}
