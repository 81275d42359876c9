package bodies

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/ast"
	"github.com/bicepx/bicepx/internal/lang/catalog"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

func published(t *testing.T, provider types.Provider, name string) *types.Resource {
	resourceType, version, _ := strings.Cut(name, "@")
	resource := provider.Resource(types.ResourceName{Type: resourceType, Version: version})
	require.NotNil(t, resource, name)
	return resource
}

// settable lists the declared properties that a body may set, with a ! after those that it must.
func settable(body types.Type) string {
	var names []string
	for _, property := range body.(*types.Object).Properties {
		if property.Flags.Has(types.Required) {
			property.Name += "!"
		}
		if !property.Flags.Has(types.ReadOnly | types.Fallback) {
			names = append(names, property.Name)
		}
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func TestEachFormHasItsOwnBody(t *testing.T) {
	child := published(t, catalog.Embedded(), "Microsoft.KeyVault/vaults/secrets@2023-07-01")
	before := settable(child.Body)
	var cache Cache
	for form, want := range map[Form]string{
		{}:                               "dependsOn name! parent properties! tags",
		{Nested: true, HasParent: true}:  "dependsOn name! properties! tags",
		{Mode: ast.Existing}:             "dependsOn name! parent scope",
		{Mode: ast.Existing, ByID: true}: "dependsOn id! name parent scope",
		{Mode: ast.Update}:               "dependsOn name! parent properties! scope tags",
	} {
		resource := cache.Resource(child, form)
		assert.Equal(t, want, settable(resource.Body), "%+v", form)
		assert.Same(t, resource, cache.Resource(child, form))
		assert.Same(t, child.Body, resource.Published)
	}
	assert.Equal(t, before, settable(child.Body), "the catalog's type is shared, and stays as it is")
}

func TestAChildWithoutAParentHasTheParentInItsName(t *testing.T) {
	var cache Cache
	service := published(t, catalog.Embedded(), "Microsoft.Storage/storageAccounts/blobServices@2023-01-01")
	name := func(form Form) string {
		return types.Name(cache.Resource(service, form).Body.(*types.Object).Property("name").Type.Resolve())
	}
	assert.Equal(t, "'default'", name(Form{HasParent: true}))
	assert.Equal(t, "string", name(Form{}))

	// Where the name is the tag, such a name tells no variant.
	config := published(t, catalog.Embedded(), "Microsoft.Web/sites/config@2023-12-01")
	assert.IsType(t, &types.Tagged{}, cache.Resource(config, Form{HasParent: true}).Body)
	assert.IsType(t, &types.Object{}, cache.Resource(config, Form{}).Body)
}

func TestANewerVersionIsOpenOnlyBelowItsTop(t *testing.T) {
	newer := *published(t, catalog.Embedded(), "Microsoft.Network/routeTables@2023-11-01")
	newer.Match, newer.Name.Version = types.Newer, "2099-01-01"
	body := new(Cache).Resource(&newer, Form{}).Body.(*types.Object)
	assert.Nil(t, body.PropertyOrRest("invented"))
	assert.NotNil(t, body.Property("properties").Type.Resolve().(*types.Object).PropertyOrRest("invented"))
	assert.Contains(t, settable(body), "zones")
	assert.Equal(t, "'2099-01-01'", types.Name(body.Property("apiVersion").Type.Resolve()))
}

func TestAnUnknownTypeHasWhatAnyResourceHas(t *testing.T) {
	resource := new(Cache).Unknown(types.ResourceName{Type: "A.B/c", Version: "2020-01-01"}, Form{})
	assert.Equal(t, types.Unknown, resource.Match)
	assert.Subset(t, strings.Fields(settable(resource.Body)), []string{"name!", "location", "properties", "scope"})
	assert.True(t, resource.Body.(*types.Object).Property("id").Flags.Has(types.ReadableAtStart))
}

func TestAnExistingResourceOfAnExtensionTakesOnlyItsIdentifiers(t *testing.T) {
	body := new(Cache).Resource(published(t, catalog.Kubernetes().Provider, "core/Service@v1"), Form{Mode: ast.Existing}).Body
	assert.Equal(t, "metadata!", settable(body))
	metadata := body.(*types.Object).Property("metadata")
	assert.Equal(t, types.System|types.LoopVariant, metadata.Flags&(types.System|types.LoopVariant))
	assert.Equal(t, "name namespace", strings.ReplaceAll(settable(metadata.Type.Resolve()), "!", ""))
}

func TestAModuleRequiresWhatItsFileDoes(t *testing.T) {
	target := &model.Interface{TargetScope: types.ResourceGroupScope, Parameters: []model.Parameter{{Name: "size", Type: types.AnyInt}}}
	assert.Equal(t, "dependsOn identity name params scope", settable(Module(target, types.ResourceGroupScope).Body))

	target.Parameters = append(target.Parameters, model.Parameter{Name: "name", Type: types.AnyString, Required: true})
	body := Module(target, types.SubscriptionScope).Body
	assert.Equal(t, "dependsOn identity name params! scope!", settable(body))
	assert.Equal(t, "name! size", settable(body.Property("params").Type.Resolve()))
}
