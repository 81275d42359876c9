@description('Where the resources go.')
param location string = resourceGroup().location

@minLength(3)
@maxLength(11)
param prefix string = 'orchard'

resource account 'Microsoft.Storage/storageAccounts@2023-01-01' = {
  name: take('${prefix}${uniqueString(resourceGroup().id)}', 24)
  location: location
  kind: 'StorageV2'
  sku: { name: 'Standard_LRS' }
  properties: { minimumTlsVersion: 'TLS1_2', supportsHttpsTrafficOnly: true }
}

output blob string = account.properties.primaryEndpoints.blob
