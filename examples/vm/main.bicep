// A virtual machine whose storage account, subnet and vault are each new, or existing in any group.
param name string
param location string = resourceGroup().location
param sshKey string

@description('Leave an id empty to create the resource.')
param storageId string = ''
param subnetId string = ''
param vaultId string = ''

resource logs 'Microsoft.Storage/storageAccounts@2023-01-01' = if (empty(storageId)) {
  name: 'logs${uniqueString(resourceGroup().id)}'
  location: location
  kind: 'StorageV2'
  sku: { name: 'Standard_LRS' }
} else existing {
  id: storageId
}

resource network 'Microsoft.Network/virtualNetworks@2023-11-01' = if (empty(subnetId)) {
  name: name
  location: location
  properties: { addressSpace: { addressPrefixes: ['10.0.0.0/16'] } }
}

resource subnet 'Microsoft.Network/virtualNetworks/subnets@2023-11-01' = if (empty(subnetId)) {
  parent: network
  name: 'machines'
  properties: { addressPrefix: '10.0.0.0/24' }
} else existing {
  id: subnetId
}

resource vault 'Microsoft.KeyVault/vaults@2023-07-01' = if (empty(vaultId)) {
  name: 'vault${uniqueString(resourceGroup().id)}'
  location: location
  properties: { tenantId: tenant().tenantId, sku: { family: 'A', name: 'standard' }, enableRbacAuthorization: true }
} else existing {
  id: vaultId
}

resource nic 'Microsoft.Network/networkInterfaces@2023-11-01' = {
  name: name
  location: location
  properties: { ipConfigurations: [{ name: 'main', properties: { subnet: { id: subnet.id } } }] }
}

resource machine 'Microsoft.Compute/virtualMachines@2024-03-01' = {
  name: name
  location: location
  identity: { type: 'SystemAssigned' }
  properties: {
    hardwareProfile: { vmSize: 'Standard_B2s' }
    storageProfile: {
      imageReference: { publisher: 'Canonical', offer: 'ubuntu-24_04-lts', sku: 'server', version: 'latest' }
    }
    osProfile: {
      computerName: name
      adminUsername: name
      linuxConfiguration: { ssh: { publicKeys: [{ path: '/home/${name}/.ssh/authorized_keys', keyData: sshKey }] } }
    }
    networkProfile: { networkInterfaces: [{ id: nic.id }] }
    diagnosticsProfile: { bootDiagnostics: { enabled: true, storageUri: logs.properties.primaryEndpoints.blob } }
  }
}

// The assignment follows the vault, into its own group if it has one.
var secretsUser = '4633458b-17de-408a-b874-0445c86b69e6'

resource readSecrets 'Microsoft.Authorization/roleAssignments@2022-04-01' = {
  scope: vault
  name: guid(vault.id, machine.id, secretsUser)
  properties: {
    principalId: machine.identity.principalId
    principalType: 'ServicePrincipal'
    roleDefinitionId: subscriptionResourceId('Microsoft.Authorization/roleDefinitions', secretsUser)
  }
}

output vaultUri string = vault.properties.vaultUri
