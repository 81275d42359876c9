// A hub and its spokes, each in a group of its own, in one file and with no module.
// Without hubId the hub is made here. With it, the spokes join a hub that others own, in any subscription.
targetScope = 'subscription'

param location string = deployment().location

@description('The id of an existing hub network, or empty to make one.')
param hubId string = ''

@description('Each spoke has a /16, which is cut into a /24 for each of its subnets.')
@minLength(1)
param spokes {
  name: string
  range: string
  @minLength(1)
  subnets: string[]
}[] = [
  { name: 'web', range: '10.1.0.0/16', subnets: ['front', 'back'] }
  { name: 'data', range: '10.2.0.0/16', subnets: ['store'] }
]

resource hubGroup 'Microsoft.Resources/resourceGroups@2024-03-01' = if (empty(hubId)) {
  name: 'hub'
  location: location
}

resource hub 'Microsoft.Network/virtualNetworks@2024-05-01' = if (empty(hubId)) {
  scope: hubGroup
  name: 'hub'
  location: location
  properties: { addressSpace: { addressPrefixes: ['10.0.0.0/16'] } }
} else existing {
  id: hubId
}

resource groups 'Microsoft.Resources/resourceGroups@2024-03-01' = [
  for spoke in spokes: {
    name: spoke.name
    location: location
  }
]

resource networks 'Microsoft.Network/virtualNetworks@2024-05-01' = [
  for (spoke, i) in spokes: {
    scope: groups[i]
    name: spoke.name
    location: location
    properties: { addressSpace: { addressPrefixes: [spoke.range] } }
  }
]

// Azure changes a network one write at a time, so the subnets and peerings take turns.
@batchSize(1)
resource subnets 'Microsoft.Network/virtualNetworks/subnets@2024-05-01' = [
  for (spoke, i) in spokes: [
    for (subnet, j) in spoke.subnets: {
      parent: networks[i]
      name: subnet
      properties: { addressPrefix: cidrSubnet(spoke.range, 24, j) }
    }
  ]
]

@batchSize(1)
resource toHub 'Microsoft.Network/virtualNetworks/virtualNetworkPeerings@2024-05-01' = [
  for (spoke, i) in spokes: {
    parent: networks[i]
    name: 'to-${hub.name}'
    properties: { remoteVirtualNetwork: { id: hub.id } }
    dependsOn: [subnets]
  }
]

// These follow the live arm of the hub, into its group and subscription.
@batchSize(1)
resource fromHub 'Microsoft.Network/virtualNetworks/virtualNetworkPeerings@2024-05-01' = [
  for (spoke, i) in spokes: {
    parent: hub
    name: 'to-${spoke.name}'
    properties: { remoteVirtualNetwork: { id: networks[i].id } }
    dependsOn: [toHub]
  }
]

output hubGroup string = resourceGroup(hub).name
output firstSubnet string = subnets[0][0].id
