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

func TestAReadOnTheRightOfCoalesceIsMade(t *testing.T) {
	deploy := func(kind, read string) (*eval.Deployment, error) {
		path := filepath.Join(t.TempDir(), "main.bicep")
		template := evaltest.Compile(t, path, map[string]string{path: "param given " + kind + ` = 'a'
			resource off 'Microsoft.Network/routeTables@2023-11-01' = if (empty(given)) { name: 'off' }
			output o string = given ?? ` + read + "!"})
		return eval.Deploy(template, nil, evaltest.Options(template))
	}
	byID, err := deploy("string", "off!.properties.resourceGuid")
	require.NoError(t, err)
	assert.Contains(t, strings.Join(byID.Gaps, ""), "ReadOfSkippedResource")

	guarded, err := deploy("string", "off.?properties.resourceGuid")
	require.NoError(t, err)
	assert.Empty(t, guarded.Gaps)

	_, err = deploy("('a' | 'b')", "off!.properties.resourceGuid")
	assert.ErrorContains(t, err, "is false")
}
