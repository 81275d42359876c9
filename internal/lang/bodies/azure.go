package bodies

import (
	"slices"
	"sync"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/types"
)

func azureBody(published *types.Resource, form Form) types.Type {
	body := published.Body
	// A child that is declared on its own has its parents in its name, which the published type does not expect.
	qualifiedName := published.Name.Depth() > 1 && !form.HasParent
	if tagged, ok := body.(*types.Tagged); ok && cannotTellVariant(tagged, form, qualifiedName) {
		variants := types.Bodies(tagged)
		body = genericBody(published.Name, func(name string) bool {
			return slices.ContainsFunc(variants, func(variant *types.Object) bool { return variant.Property(name) != nil })
		})
	}
	return eachVariant(body, func(variant *types.Object) *types.Object {
		body := draft{&types.Object{Flags: variant.Flags, Name: variant.Name, Rest: variant.Rest}}
		body.Properties = append(make([]types.Property, 0, len(variant.Properties)+len(envelope())), variant.Properties...)
		if published.Match == types.Newer {
			allowNewerContent(body, published.Name)
		}
		if name := body.find("name"); name != nil && qualifiedName {
			name.Type = types.AnyString
		}
		addLinks(body, published, form)
		addEnvelope(body, published.Name, form)
		restrict(body, form)
		return body.Object
	})
}

func cannotTellVariant(tagged *types.Tagged, form Form, qualifiedName bool) bool {
	if tagged.Tag == "name" {
		return qualifiedName || form.ByID
	}
	return form.Mode != ast.Deploy
}

// allowNewerContent opens what lies below the top level. At the top, a version can gain only what ARM has for any resource.
func allowNewerContent(body draft, name types.ResourceName) {
	for i := range body.Properties {
		if published := body.Properties[i].Type; body.Properties[i].Name != "name" {
			body.Properties[i].Type = types.Defer(func() types.Type { return types.Opened(published.Resolve()) })
		}
	}
	for _, property := range envelope() {
		if body.find(property.Name) == nil {
			body.set(property.Name, types.Opened(property.Type.Resolve()), property.Flags|types.ImplicitNull)
		}
	}
	if version := body.find("apiVersion"); version != nil {
		version.Type = &types.StringLiteral{Value: name.Version}
	}
}

// BicepScopes are the scopes for which plain Bicep lets a resource that it deploys have a scope property.
const BicepScopes = types.ResourceScope | types.TenantScope

func addLinks(body draft, published *types.Resource, form Form) {
	body.set("dependsOn", dependencies, types.WriteOnly|types.NoAny|types.System)
	scopes := published.Scopes
	// Bicep offers fewer scopes to what it deploys, and some types have a property of their own by that name.
	if form.Mode == ast.Deploy && (!form.Scoped || scopes.Has(BicepScopes) || body.find("scope") != nil) {
		scopes &= BicepScopes
	}
	if scopes != 0 || form.Mode != ast.Deploy {
		body.set("scope", &types.ScopeRef{Level: scopes}, link|types.System)
	}
	if published.Name.Depth() > 1 && !form.Nested {
		body.set("parent", &types.Parent{Child: published.Name}, link|types.System)
	}
}

// addEnvelope flags the properties that ARM itself reads, and lets through those that the published type leaves out.
func addEnvelope(body draft, name types.ResourceName, form Form) {
	if form.Mode == ast.Deploy {
		body.mark(types.DeployTimeConstant, "location", "kind", "subscriptionId", "resourceGroup", "managedBy", "extendedLocation",
			"zones", "placement", "plan", "sku", "identity", "managedByExtended", "tags", "asserts")
	}
	body.mark(types.ReadableAtStart, "id", "name", "type", "apiVersion")
	body.mark(types.LoopVariant|types.System, "name")
	if name.Is("Microsoft.Resources/deployments") {
		body.set("resourceGroup", types.AnyString, types.DeployTimeConstant|types.System)
		body.set("subscriptionId", types.AnyString, types.DeployTimeConstant|types.System)
	}
	for _, property := range envelope() {
		if body.find(property.Name) == nil {
			body.set(property.Name, property.Type, property.Flags|types.Fallback)
		}
	}
}

func restrict(body draft, form Form) {
	if form.Mode == ast.Existing {
		body.freeze(func(property *types.Property) bool {
			return slices.Contains([]string{"name", "scope", "parent", "dependsOn"}, property.Name)
		})
	}
	if form.ByID {
		body.set("id", types.AnyString, types.Required|types.DeployTimeConstant|types.ReadableAtStart|types.LoopVariant|types.System)
		if name := body.find("name"); name != nil {
			name.Flags &^= types.Required
		}
	}
}

func genericBody(name types.ResourceName, has func(string) bool) *types.Object {
	const fixed = types.ReadOnly | types.DeployTimeConstant | types.System
	all := append([]types.Property{
		{Name: "id", Type: types.AnyString, Flags: fixed},
		{Name: "name", Type: types.AnyString, Flags: types.Required | types.DeployTimeConstant},
		{Name: "type", Type: &types.StringLiteral{Value: name.Type}, Flags: fixed},
		{Name: "apiVersion", Type: &types.StringLiteral{Value: name.Version}, Flags: fixed},
	}, envelope()...)
	return &types.Object{Name: name.String(), Properties: slices.DeleteFunc(all, func(p types.Property) bool { return !has(p.Name) })}
}

// envelope is what any Azure resource may have at its top level.
var envelope = sync.OnceValue(func() []types.Property {
	text, texts := types.AnyString, &types.Array{Item: types.AnyString}
	optional := func(name string, t types.Type) types.Property { return types.Property{Name: name, Type: t} }
	required := func(name string, t types.Type) types.Property {
		return types.Property{Name: name, Type: t, Flags: types.Required}
	}
	object := func(name string, properties ...types.Property) types.Property {
		return optional(name, &types.Object{Name: name, Properties: properties})
	}
	dictionary := func(name string, value types.Ref) types.Property {
		return optional(name, &types.Object{Name: name, Rest: &types.Property{Type: value}})
	}
	assigned := object("userAssignedIdentity", optional("principalId", text), optional("clientId", text))
	return []types.Property{
		optional("location", text),
		dictionary("tags", text),
		dictionary("asserts", types.AnyBool),
		optional("properties", types.AnyObject),
		object("sku", optional("name", text), optional("tier", text), optional("size", text), optional("family", text),
			optional("model", text), optional("capacity", types.AnyInt)),
		optional("kind", text),
		optional("managedBy", text),
		optional("managedByExtended", texts),
		object("extendedLocation", required("type", text), optional("name", text)),
		optional("zones", texts),
		object("placement", required("zonePlacementPolicy", text), optional("includeZones", texts), optional("excludeZones", texts)),
		optional("plan", types.AnyObject),
		optional("eTag", text),
		object("scale", required("capacity", types.AnyInt), optional("maximum", types.AnyInt), optional("minimum", types.AnyInt)),
		object("identity", required("type", text), optional("principalId", text), optional("tenantId", text),
			optional("identityIds", texts), dictionary("userAssignedIdentities", assigned.Type), optional("delegatedResources", types.AnyObject)),
	}
})
