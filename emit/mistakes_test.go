package emit

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/semantic"
)

func TestTemplatesAndAssertsAreCheckedLikeBicep(t *testing.T) {
	const table = "Microsoft.Network/routeTables@2023-11-01"
	const start = `{"$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#", "contentVersion": "1.0.0.0", "resources": [], `
	for _, c := range []struct {
		source, json string
		want         []string
	}{
		{"module m 'other.json' = { name: 'm' }", `"outputs": {"o": {"type": 1, "value": 1}}}`, []string{"BCP188"}},
		{"import { T } from 'other.json'\nparam p T = { name: 'a', properties: { odd: 1 } }\noutput o object = p",
			`"languageVersion": "2.0", "definitions": {"T": {"type": "object", "metadata": {"__bicep_export!": true, "__bicep_resource_derived_type!": "` + table + `"}}}}`,
			[]string{"BCP037"}},
		{"resource r '" + table + "' = { name: 'r', asserts: { fine: true } }", "", nil},
	} {
		folder := t.TempDir()
		path := filepath.Join(folder, "main.bicep")
		program, err := semantic.Load(t.Context(), path, semantic.Options{NoRestore: true, Overlay: map[string]string{
			path: c.source, filepath.Join(folder, "other.json"): start + c.json,
			filepath.Join(folder, "bicepconfig.json"): `{"experimentalFeaturesEnabled": {"assertions": true}}`,
		}})
		require.NoError(t, err)
		var got []string
		for _, d := range program.Diagnostics() {
			got = append(got, d.Code)
		}
		assert.Equal(t, c.want, got, c.source)
	}
}
