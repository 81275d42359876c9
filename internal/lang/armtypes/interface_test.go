package armtypes

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/lang/catalog"
	"github.com/bicepx/bicepx/internal/lang/model"
	"github.com/bicepx/bicepx/internal/lang/types"
)

const envelope = `"$schema": "https://schema.management.azure.com/schemas/2018-05-01/subscriptionDeploymentTemplate.json#",
	"contentVersion": "1.0.0.0", "resources": []`

func read(t *testing.T, members string) (model.Interface, error) {
	t.Helper()
	value, err := ojson.Parse("{" + members + "}")
	require.NoError(t, err)
	return Interface(value.(ojson.Object), catalog.Embedded())
}

func mustRead(t *testing.T, members string) model.Interface {
	t.Helper()
	result, err := read(t, envelope+`, "languageVersion": "2.0", `+members)
	require.NoError(t, err)
	return result
}

func derivedFrom(source string) string {
	return `"metadata": {"__bicep_resource_derived_type!": {"source": "Microsoft.Storage/storageAccounts@` + source + `"}}`
}

func TestTypesOfParameters(t *testing.T) {
	const definitions = `"definitions": {
		"size": {"type": "string", "allowedValues": ["S", "L"]},
		"a/b": {"type": "object", "properties": {"pair": {"type": "array", "prefixItems": [{"type": "int"}, {"$ref": "#/definitions/size"}]}}}
	}`
	const tier = "#properties/sku/properties/tier"
	for schema, want := range map[string]string{
		`"Type": "String"`: "string",
		`"metadata": {}`:   "any",
		`"type": "object"`: "object",
		`"$ref": "#/definitions/SIZE", "nullable": true`:                                  "null | 'L' | 'S'",
		`"$ref": "#/definitions/a~1b/properties/pair/prefixItems/0"`:                      "int",
		`"$ref": "#/definitions/a~1b"`:                                                    "{ pair: [int, 'L' | 'S'] }",
		`"type": "array", "allowedValues": [1, 2]`:                                        "(1 | 2)[]",
		`"type": "array", "allowedValues": [[1]]`:                                         "[1]",
		`"type": "object", "additionalProperties": {"type": "bool"}`:                      "{ *: bool }",
		`"type": "string", ` + derivedFrom("2023-01-01"+tier):                             "'Premium' | 'Standard'",
		`"type": "string", ` + derivedFrom("2029-01-01"+tier):                             "string | 'Premium' | 'Standard'",
		`"type": "string", ` + derivedFrom("1999-01-01"+tier):                             "string",
		`"type": "int", ` + derivedFrom("2023-01-01#properties/sku/properties"):           "int",
		`"type": "object", ` + derivedFrom("2023-01-01#properties/sku/properties/absent"): "object",
	} {
		result := mustRead(t, definitions+`, "parameters": {"p": {`+schema+`}}`)
		assert.Equal(t, want, types.Name(result.Parameters[0].Type), schema)
	}
}

func TestRequiredAndSecure(t *testing.T) {
	result := mustRead(t, `
		"definitions": {
			"optional": {"type": "string", "nullable": true},
			"node": {"type": "object", "properties": {"next": {"$ref": "#/definitions/node", "nullable": true}}},
			"login": {"type": "object", "properties": {"node": {"$ref": "#/definitions/node"}, "key": {"type": "secureString"}}}
		},
		"parameters": {"a": {"type": "securestring"}, "b": {"type": "int", "defaultValue": null}, "c": {"$ref": "#/definitions/optional"}},
		"outputs": {"plain": {"$ref": "#/definitions/node"}, "secret": {"$ref": "#/definitions/login"}}`)
	assert.Equal(t, types.SubscriptionScope, result.TargetScope)
	assert.True(t, result.Parameters[0].Required && result.Parameters[0].Secure)
	assert.False(t, result.Parameters[1].Required)
	assert.False(t, result.Parameters[2].Required)
	assert.False(t, result.Outputs[0].Secure)
	assert.True(t, result.Outputs[1].Secure)
}

func TestVariantsHoldTheSharedProperties(t *testing.T) {
	result := mustRead(t, `
		"definitions": {"cat": {"type": "object", "properties": {"kind": {"type": "string"}, "lives": {"type": "int"}}, "additionalProperties": false}},
		"parameters": {"pet": {"type": "object", "properties": {"name": {"type": "string"}},
			"discriminator": {"propertyName": "kind", "mapping": {"cat": {"$ref": "#/definitions/cat"}}}}}`)
	cat := types.Bodies(result.Parameters[0].Type)[0]
	assert.Equal(t, "{ lives: int, name: string, kind: 'cat' }", types.Name(cat))
	assert.Nil(t, cat.Rest)
}

func TestExports(t *testing.T) {
	const exported = `"metadata": {"__bicep_export!": true}`
	const function = `{"parameters": [{"name": "n", "type": "int"}], "output": {"type": "bool", "value": true}, ` + exported + `}`
	result := mustRead(t, `
		"metadata": {"__bicep_exported_variables!": [
			{"name": "settings"}, {"name": "twice"}, {"name": "typed", "type": {"type": "int"}}, {"name": "absent"}, {"name": "cycle"}]},
		"definitions": {"hidden": {"type": "int"}, "twice": {"type": "int", `+exported+`}},
		"functions": [{"namespace": "__bicep", "members": {"f": `+function+`}}, {"namespace": "ns", "members": {"f": `+function+`}}],
		"variables": {
			"copy": [{"name": "items", "count": 2, "input": 1}],
			"settings": {"list": "[variables('ITEMS')]", "text": "[[x]", "sum": "[add(1, 2)]"},
			"twice": 1, "typed": 1, "cycle": "[variables('cycle')]"
		}`)
	var names []string
	for _, export := range result.Exports {
		names = append(names, export.Name)
	}
	assert.Equal(t, []string{"twice", "f", "ns.f", "settings", "typed", "cycle"}, names)
	exports := map[string]*model.Export{}
	for _, export := range result.Exports {
		exports[export.Name] = export
	}
	assert.True(t, exports["twice"].Ambiguous)
	assert.Equal(t, "{ list: array, text: '[x]', sum: any }", types.Name(exports["settings"].Type))
	assert.Equal(t, "int", types.Name(exports["typed"].Type))
	assert.Equal(t, "int", types.Name(exports["ns.f"].Signature.Params[0].Type))
	assert.Equal(t, "bool", types.Name(exports["f"].Signature.Result))
}

func TestTemplatesThatARMRefuses(t *testing.T) {
	for members, want := range map[string]string{
		`"$schema": "elsewhere"`:                                          `"$schema"`,
		envelope + `, "contentVersion": null`:                             `no "contentVersion"`,
		envelope + `, "parameters": []`:                                   "not an object",
		envelope + `, "parameters": {"p": 1}`:                             "parameters.p is not an object",
		envelope + `, "outputs": {"o": {"type": "float"}}`:                `unknown type "float"`,
		envelope + `, "definitions": {"a": {"$ref": "#/definitions/a"}}`:  "leads to no type",
		envelope + `, "parameters": {"p": {"$ref": "#/definitions/not"}}`: "leads to no type",
	} {
		_, err := read(t, members)
		assert.ErrorContains(t, err, want)
	}
}
