package lower_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/eval"
	"github.com/bicepx/bicepx/internal/arm/eval/evaltest"
	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func TestNoUnreadSecretIsInAPlainOutput(t *testing.T) {
	const link = "resource link 'Microsoft.Network/connections@2023-11-01' update = { name: 'office', properties: { routingWeight: 5 } }\n"
	for read, isSecure := range map[string]bool{
		"link.properties.routingWeight": false, "link.?properties.?absent ?? 1": false, "length(link.properties)": true, "length(link.properties.sharedKey)": true,
	} {
		template := compile(t, link+"output n int = "+read, nil, false)
		options := evaltest.Options(template)
		options.Transparent = func(ojson.Object) bool { return true }
		options.Cloud = &evaltest.Cloud{State: object(t, `{"`+home+`/providers/Microsoft.Network/connections/office": {"properties": {"sharedKey": "canary"}}}`)}
		deployed, err := eval.Deploy(template, nil, options)
		require.NoError(t, err, read)
		for _, generated := range []*eval.Deployment{deployed.Nested[0], deployed.Nested[0].Nested[0]} {
			assert.Equal(t, isSecure, ojson.StringAt(generated.Template, "outputs", "resource", "type") == "secureObject", read)
			if !isSecure {
				assert.NotContains(t, ojson.Marshal(generated.Outputs), "canary", read)
			}
		}
	}
}

func TestAnUpdateIsSmall(t *testing.T) {
	template := compile(t, "resource table 'Microsoft.Network/routeTables@2023-11-01' update = { name: 'a', properties: { disableBgpRoutePropagation: true } }", nil, false)
	assert.Less(t, len(ojson.Marshal(template)), 4500)
}

func TestAnUpdateNamesAVariantThatTheTopLevelTells(t *testing.T) {
	source := "resource s 'Microsoft.MachineLearningServices/workspaces/services@2021-04-01' update = { name: 'a/b', properties: {} }"
	for _, d := range load(t, source, nil, false).Diagnostics() {
		if _, accept, found := strings.Cut(d.Hint, " with "); found && d.Code == "BCX100" {
			source = strings.TrimSuffix(accept, ".") + "\n" + source
		}
	}
	assert.Contains(t, ojson.Marshal(compile(t, source, nil, false)), `"computeType":`)
}
