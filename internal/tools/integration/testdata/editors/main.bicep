param env string
param location string = resourceGroup().location

@description('An account to use. Without one, a new one is made.')
param logsId string = ''

resource logs 'Microsoft.Storage/storageAccounts@2023-01-01' = if (empty(logsId)) {
  name: 'stshop${env}'
  location: location
  kind: 'StorageV2'
  sku: { name: 'Standard_LRS' }
} else existing {
  id: logsId
}

output blob string = logs.properties.primaryEndpoints.blob
