// A workload in a new resource group, or in an existing one of any subscription. The module follows the group.
targetScope = 'subscription'

param name string
param location string = deployment().location

@description('Leave it empty to create the group.')
param groupId string = ''

resource group 'Microsoft.Resources/resourceGroups@2022-09-01' = if (empty(groupId)) {
  name: name
  location: location
} else existing {
  id: groupId
}

module workload 'workload.bicep' = {
  name: name
  scope: group
  params: { name: name, location: group.location }
}

output principalId string = workload.outputs.principalId
