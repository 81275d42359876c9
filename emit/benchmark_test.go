package emit

import (
	"io"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/lang/model"
)

const benchmarkPart = `
@description('The name of the account, which has to be unique in all of Azure.')
@maxLength(24)
param name%[1]d string = 'store${uniqueString(resourceGroup().id, '%[1]d')}'
param rules%[1]d { range: string, action: ('Allow' | 'Deny')? }[] = []
var tags%[1]d = { owner: 'orchard', after: store%[2]d.id }
resource store%[1]d 'Microsoft.Storage/storageAccounts@2023-01-01' = if (!empty(name%[1]d)) {
  name: name%[1]d
  location: resourceGroup().location
  kind: 'StorageV2'
  sku: { name: 'Standard_LRS' }
  properties: {
    networkAcls: {
      defaultAction: 'Deny'
      ipRules: [for rule in rules%[1]d: { value: '${rule.range}${tags%[1]d.after}', action: rule.?action ?? 'Allow' }]
    }
  }
}
output blob%[1]d string? = store%[1]d.?properties.primaryEndpoints.blob`

// BenchmarkBuild translates and renders one file.
func BenchmarkBuild(b *testing.B) {
	first := "resource store0 'Microsoft.Storage/storageAccounts@2023-01-01' existing = { name: 'first' }"
	file := (*model.Program)(load(b, files{"main.bicep": chain(first, benchmarkPart, 50)})).Entry()
	b.SetBytes(build(file).size)
	b.ReportAllocs()
	for b.Loop() {
		build(file)
	}
}

// BenchmarkWrite streams templates that are already built, ten levels deep.
func BenchmarkWrite(b *testing.B) {
	program := load(b, levels(10, "a", "b"))
	b.SetBytes(templateOf((*model.Program)(program).Entry()).size)
	b.ReportAllocs()
	for b.Loop() {
		require.NoError(b, Template(io.Discard, program))
	}
}
