@description('The id of a workspace to use. Leave it empty to make one.')
param workspaceId string = ''

param location string = resourceGroup().location

resource logs 'Microsoft.OperationalInsights/workspaces@2023-09-01' = if (empty(workspaceId)) {
  name: 'logs-${uniqueString(resourceGroup().id)}'
  location: location
  properties: { retentionInDays: 30 }
} else existing {
  id: workspaceId
}

resource insights 'Microsoft.Insights/components@2020-02-02' = {
  name: 'app'
  location: location
  kind: 'web'
  properties: { Application_Type: 'web', WorkspaceResourceId: logs.id }
}

output customerId string = logs.properties.customerId
