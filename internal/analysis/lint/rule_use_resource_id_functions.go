package lint

import (
	"slices"
	"strings"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

var _ = register(&rule{
	Message: messages.Rule("use-resource-id-functions", config.Off,
		`"{name}" seems to be a resource id that is put together by hand.`, "Use a resource's id, or a function such as resourceId()."),
	resource: func(p *pass, arm *model.Arm) {
		resourceType := strings.ToLower(azureType(arm.Owner))
		properties, ok := arm.Body.Value("properties").(*ast.Object)
		if !ok || resourceType == "" || hasFreeFormIDs(resourceType) {
			return
		}
		ast.Inspect(properties, func(n ast.Node) bool {
			property, ok := n.(*ast.Property)
			if !ok {
				return true
			}
			name, _ := ast.KeyName(property.Key)
			lower := strings.ToLower(name)
			if holdsNoResourceID(lower) || lower == "ownerid" && resourceType == "microsoft.apimanagement/service/subscriptions" {
				return false
			}
			if !strings.HasSuffix(lower, "id") || strings.HasSuffix(name, "uid") || strings.HasSuffix(name, "UID") {
				return true
			}
			if isString(types.NonNull(p.TypeOf(property.Value))) && p.isHandMadeID(property.Value) {
				p.report(property.Key.Span(), name)
			}
			return false
		})
	},
})

func (p *pass) isHandMadeID(x ast.Expr) bool {
	if model.Contains(x, func(n ast.Node) bool { return p.SymbolOf(n) != nil && p.SymbolOf(n).Block != nil }) {
		return false
	}
	x = ast.Unwrap(x)
	for a, ok := asAccess(x); ok; a, ok = asAccess(x) {
		x = ast.Unwrap(a.base)
	}
	switch x := x.(type) {
	case *ast.Ternary:
		return false
	case *ast.String:
		return len(x.Holes) > 0 || strings.Contains(x.Head, "/")
	case *ast.Call:
		return !slices.Contains([]string{"extensionResourceId", "guid", "managementGroupResourceId", "reference", "resourceId",
			"roleDefinitions", "subscription", "subscriptionResourceId", "tenantResourceId"}, x.Name.Name)
	}
	symbol := p.SymbolOf(x)
	value := symbol.Value()
	if value == nil {
		return symbol == nil || symbol.Kind != model.Param && !symbol.Cyclic
	}
	return remember(p, symbol, func() bool { return p.isHandMadeID(value) })
}

func hasFreeFormIDs(resourceType string) bool {
	switch resourceType {
	case "microsoft.portal/dashboards", "microsoft.logic/workflows", "microsoft.apimanagement/service/backends":
		return true
	}
	return strings.HasPrefix(resourceType, "microsoft.web/sites/config") ||
		strings.HasPrefix(resourceType, "microsoft.documentdb/databaseaccounts/") && strings.HasSuffix(resourceType, "/collections")
}

// holdsNoResourceID reports whether the ids in or below a property are known to be of other things.
func holdsNoResourceID(name string) bool {
	switch name {
	case "appid", "clientid", "connectorid", "contentid", "datatypeid", "defaultmenuitemid", "deploymentspecid", "detector",
		"groupid", "illusiveincidentid", "keyid", "keyvaultid", "keyvaultsecretid", "locations", "menuid", "metadata", "metricid",
		"nodeagentskuid", "objectid", "parentid", "policydefinitionreferenceid", "principalid", "requestedserviceobjectiveid",
		"resource", "ruleid", "schemaid", "serviceprincipalclientid", "sid", "startingdeviceid", "storageaccountsubscriptionid",
		"subscriptionid", "syntheticmonitorid", "tags", "targetprotectioncontainerid", "targetworkersizeid", "tenantid",
		"timezoneid", "uniquefindingid", "vlanid", "workersizeid":
		return true
	}
	return false
}
