package catalog

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/lang/types"
)

var everyday = []string{
	"Microsoft.Storage/storageAccounts@2023-01-01", "Microsoft.Network/virtualNetworks@2023-09-01",
	"Microsoft.KeyVault/vaults@2023-07-01", "Microsoft.Web/sites@2023-12-01", "Microsoft.Web/serverfarms@2023-12-01",
	"Microsoft.Compute/virtualMachines@2024-03-01", "Microsoft.Authorization/roleAssignments@2022-04-01",
	"Microsoft.ContainerService/managedClusters@2024-02-01", "Microsoft.Sql/servers@2021-11-01", "Microsoft.Insights/components@2020-02-02",
}

func BenchmarkOpenAndLookUpTenTypes(b *testing.B) {
	path := filepath.Join(b.TempDir(), "azure.types")
	require.NoError(b, os.WriteFile(path, []byte(azureData), 0o600))
	for name, open := range map[string]func() (*Catalog, error){
		"built in": func() (*Catalog, error) { return fromText(azureData) },
		"file":     func() (*Catalog, error) { return openPath(host.OS{}, path) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				c, err := open()
				require.NoError(b, err)
				for _, name := range everyday {
					c.Resource(splitName(name)).Body.(*types.Object).Property("properties").Type.Resolve()
				}
			}
		})
	}
}
