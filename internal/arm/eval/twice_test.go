package eval_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func TestAnOuterScopeTemplateIsEvaluatedTwice(t *testing.T) {
	for text, want := range map[string]string{"[[parameters('p')]": "own", "[[[x]": "[x]", "[[x]": ""} {
		template := evaltest.Parse(t, `{"$schema": "deploymentTemplate.json#", "resources": [{
			"type": "Microsoft.Resources/deployments", "apiVersion": "2025-04-01", "name": "m", "properties": {"template": {
				"parameters": {"p": {"type": "string", "defaultValue": "own"}},
				"resources": [], "outputs": {"o": {"type": "string", "value": "`+text+`"}}}}}]}`)
		deployed, err := eval.Deploy(template, nil, evaltest.Options(template))
		if want == "" {
			assert.Error(t, err)
		} else if assert.NoError(t, err) {
			assert.Equal(t, want, ojson.StringAt(deployed.Nested[0].Outputs, "o"))
		}
	}
}

func TestAReadThatNothingHoldsBackIsMade(t *testing.T) {
	deploy := func(kind, value string) (*eval.Deployment, error) {
		path := filepath.Join(t.TempDir(), "main.bicep")
		value = strings.NewReplacer("OFF", "off!.properties.resourceGuid", "ON", "on.properties.resourceGuid").Replace(value)
		template := evaltest.Compile(t, path, map[string]string{path: "param given " + kind + ` = 'a'
			param bare object = {}
			resource on 'Microsoft.Network/routeTables@2023-11-01' = { name: 'on' }
			resource off 'Microsoft.Network/routeTables@2023-11-01' = if (empty(given)) { name: 'off' }
			output o array = [` + value + "]"})
		return eval.Deploy(template, nil, evaltest.Options(template))
	}
	for _, value := range []string{
		"given ?? { a: OFF }", "given ?? { a: bare.missing, b: OFF }", "given ?? { a: bare.missing ? OFF : 'b' }", "ON ?? { a: bare.missing, b: OFF }",
		"ON == 'a' ? OFF : 'b'", "ON == 'a' && OFF == 'a'",
	} {
		if byID, err := deploy("string", value); assert.NoError(t, err, value) {
			assert.Contains(t, strings.Join(byID.Gaps, ""), "ReadOfSkippedResource", value)
		}
		_, err := deploy("('a' | 'b')", value)
		require.ErrorContains(t, err, "is false", value)
	}
	for _, value := range []string{"given ?? { a: off.?properties }", "given ?? { a: bare.missing, b: empty(given) ? OFF : 'b' }", "ON == 'a' ? off.?properties : 'b'"} {
		guarded, err := deploy("string", value)
		require.NoError(t, err, value)
		assert.Empty(t, guarded.Gaps, value)
	}
}
