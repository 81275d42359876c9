@description('The id of a storage account for the logs. Leave it empty to get a new one.')
param logsId string = ''
param location string = resourceGroup().location
param tags object = {}

resource logs 'Microsoft.Storage/storageAccounts@2023-05-01' = if (empty(logsId)) {
  name: 'logs${uniqueString(resourceGroup().id)}'
  location: location
  tags: tags
  kind: 'StorageV2'
  sku: { name: 'Standard_LRS' }
} else existing {
  id: logsId
}

output storage object = {
  id: logs.id
  blob: logs.properties.primaryEndpoints.blob
}
