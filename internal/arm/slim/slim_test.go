package slim

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func parse(t *testing.T, text string) ojson.Value {
	value, err := ojson.Parse(text)
	require.NoError(t, err)
	return value
}

func TestOnlyWhatARMIgnoresGoes(t *testing.T) {
	const whole = `{GONE
		"definitions": {"metadata": {GONE "type": "object", "validate": ["[lambda('x', true())]"],
			"properties": {"metadata": {GONE "type": "array", "prefixItems": [{GONE "type": "int"}], "items": false}},
			"additionalProperties": {GONE "type": "array", "items": {GONE "maxLength": 2}},
			"discriminator": {"propertyName": "metadata", "mapping": {"metadata": {GONE "type": "object"}}}}},
		"functions": [{"namespace": "n", "members": {"metadata": {GONE "parameters": [{GONE "name": "p"}], "output": {GONE "value": {"metadata": 1}}}}}],
		"parameters": {"metadata": {GONE "defaultValue": {"metadata": 1.50}, "allowedValues": [{"metadata": 1.50}]}},
		"variables": {"metadata": {"metadata": 1}},
		"resources": {
			"metadata": {GONE "type": "A.B/c", "properties": {"metadata": 1, "comments": 2, "template": {"metadata": 3}}, "resources": [{GONE "type": "d"}]},
			"module": {GONE "type": "microsoft.resources/deployments", "properties": {
				"parameters": {"metadata": {"value": {"metadata": 1}}}, "template": {GONE "resources": [{GONE "name": "[deployment().name]"}]}}}},
		"outputs": {"metadata": {GONE "value": {"metadata": 1}}}}`
	got := Template(parse(t, strings.ReplaceAll(whole, "GONE", `"metadata": {"description": "prose"},`)))
	want := strings.Replace(whole, "GONE", `"metadata": {},`, 1)
	assert.Equal(t, ojson.Marshal(parse(t, strings.ReplaceAll(want, "GONE", ""))), ojson.Marshal(got))
}

func TestATemplateThatReadsItselfKeepsItsMetadata(t *testing.T) {
	for _, c := range []struct {
		expression, scope      string
		outerKeeps, innerKeeps bool
	}{
		{"deployment().properties.template.metadata.v", "inner", false, true},
		{"string(Deployment( ))", "outer", true, true},
		{"concat(deployment().name, deployment().properties.template.contentVersion)", "outer", false, false},
	} {
		got := ojson.Marshal(Template(parse(t, `{"metadata": {"v": "OUTER"}, "resources": [{"type": "Microsoft.Resources/deployments", "properties": {
			"expressionEvaluationOptions": {"scope": "`+c.scope+`"},
			"template": {"metadata": {"v": "INNER"}, "outputs": {"v": {"value": "[`+c.expression+`]"}}}}}]}`)))
		assert.Equal(t, []bool{c.outerKeeps, c.innerKeeps}, []bool{strings.Contains(got, "OUTER"), strings.Contains(got, "INNER")}, c.expression)
	}
}
