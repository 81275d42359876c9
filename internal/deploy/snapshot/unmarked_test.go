package snapshot

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func TestSecretsThatTheTypesDoNotMarkAreMasked(t *testing.T) {
	for _, c := range []struct{ resourceType, name, properties string }{
		{"Microsoft.KeyVault/vaults/secrets", "a/b", `{"contentType": "shown", "value": "hunter2"}`},
		{"Microsoft.Compute/virtualMachines/extensions", "a/b", `{"type": "shown", "protectedSettings": {"key": "hunter2"}}`},
		{"Microsoft.Resources/deploymentScripts", "a", `{"environmentVariables": [{"name": "shown", "secureValue": "hunter2"}]}`},
	} {
		template, err := ojson.Parse(`{
			"$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#",
			"resources": [{"type": "` + c.resourceType + `", "apiVersion": "2023-07-01", "name": "` + c.name + `", "properties": ` + c.properties + `}]
		}`)
		require.NoError(t, err)
		taker := Taker{Scope: Scope{ResourceGroup: "rg"}}
		taken, err := taker.Take(ojson.ObjectAt(template), nil)
		require.NoError(t, err)
		text := ojson.MarshalIndent(taken.Resources[0].JSON)
		assert.Contains(t, text, "shown", c.resourceType)
		assert.NotContains(t, text, "hunter2", c.resourceType)
	}
}
