import { subnet, tagsFor } from 'shared.bicep'

@description('Required. The name of the network.')
@maxLength(20)
param name string

@description('Required. Where the resources go.')
param location string

@description('Required. The address range, in CIDR notation.')
param addressSpace string

@description('Required. The subnets.')
param subnets subnet[]

var rules = [
  for subnet in subnets: map(subnet.?openPorts ?? [], (port, i) => {
    name: 'allow-${port}'
    properties: {
      priority: 100 + 10 * i
      direction: 'Inbound'
      access: 'Allow'
      protocol: 'Tcp'
      sourceAddressPrefix: '*'
      sourcePortRange: '*'
      destinationAddressPrefix: '*'
      destinationPortRange: string(port)
    }
  })
]

resource guards 'Microsoft.Network/networkSecurityGroups@2023-11-01' = [
  for (subnet, i) in subnets: {
    name: '${name}-${subnet.name}'
    location: location
    tags: tagsFor(name)
    properties: { securityRules: rules[i] }
  }
]

resource network 'Microsoft.Network/virtualNetworks@2023-11-01' = {
  name: name
  location: location
  tags: tagsFor(name)
  properties: {
    addressSpace: { addressPrefixes: [addressSpace] }
    subnets: [
      for (subnet, i) in subnets: {
        name: subnet.name
        properties: {
          addressPrefix: cidrSubnet(cidrSubnet(addressSpace, 20, i), subnet.size, 0)
          networkSecurityGroup: { id: guards[i].id }
          serviceEndpoints: [{ service: 'Microsoft.KeyVault' }]
        }
      }
    ]
  }
}

@description('The id of each subnet, in the order given.')
output subnetIds string[] = map(network.properties.subnets, subnet => subnet.id)
