@description('Required. The name of the vault.')
@maxLength(24)
param name string

@description('Required. Where the resources go.')
param location string

@description('Optional. The subnets that may reach the vault. With none, any network may.')
param subnetIds string[] = []

@description('Optional. The principals that may read secrets.')
param readers string[] = []

@description('Optional. How the vault is protected from changes.')
@allowed(['None', 'CanNotDelete', 'ReadOnly'])
param lock string = 'CanNotDelete'

@description('Optional. Tags of the vault.')
param tags object?

var secretsUser = subscriptionResourceId('Microsoft.Authorization/roleDefinitions', '4633458b-17de-408a-b874-0445c86b69e6')

resource vault 'Microsoft.KeyVault/vaults@2023-07-01' = {
  name: name
  location: location
  tags: tags
  properties: {
    tenantId: subscription().tenantId
    sku: { family: 'A', name: 'standard' }
    enableRbacAuthorization: true
    networkAcls: empty(subnetIds)
      ? null
      : { defaultAction: 'Deny', virtualNetworkRules: map(subnetIds, id => { id: id }) }
  }
}

resource guard 'Microsoft.Authorization/locks@2020-05-01' = if (lock != 'None') {
  scope: vault
  name: 'keep-${name}'
  properties: { level: any(lock), notes: 'Secrets cannot be made again.' }
}

resource access 'Microsoft.Authorization/roleAssignments@2022-04-01' = [
  for reader in readers: {
    scope: vault
    name: guid(vault.id, reader, secretsUser)
    properties: { principalId: reader, roleDefinitionId: secretsUser }
  }
]

@description('The address of the vault.')
output uri string = vault.properties.vaultUri
