// Run these with: bicepx test --coverage

var made = resourceId('Microsoft.OperationalInsights/workspaces', 'logs-${uniqueString(resourceGroup().id)}')
var shared = resourceId('platform', 'Microsoft.OperationalInsights/workspaces', 'shared')

test fresh 'main.bicep' = {
  params: { location: 'swedencentral' }
}
assert makesBoth = map(fresh.resources, resource => resource.location) == ['swedencentral', 'swedencentral']
assert keepsAMonth = fresh.resources[0].properties.retentionInDays == 30
assert usesItsOwn = fresh.resources[1].properties.WorkspaceResourceId == made

test reuses 'main.bicep' = {
  params: { workspaceId: shared }
  known: { '${shared}': { properties: { customerId: 'theirs' } } }
}
assert makesOnlyInsights = map(reuses.resources, resource => resource.name) == ['app']
assert readsTheirs = reuses.outputs.customerId == 'theirs'

test refusesAVault 'main.bicep' = {
  params: { workspaceId: resourceId('Microsoft.KeyVault/vaults', 'keys') }
  fails: 'workspaces'
}
