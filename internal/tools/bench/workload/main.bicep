metadata description = 'A network, a vault and some machines for each environment.'

targetScope = 'subscription'

import { subnet, tagsFor } from 'shared.bicep'

@description('Required. The environments to create, each in a group of its own.')
param environments ('dev' | 'test' | 'prod')[]

@description('Optional. Where the resources go.')
param location string = deployment().location

@description('Optional. The subnets of each network. The first one holds the machines.')
param subnets subnet[] = [
  { name: 'apps', size: 24, openPorts: [80, 443] }
  { name: 'data', size: 26 }
]

@description('Required. The public key of the machines\' administrator.')
@secure()
param publicKey string

@description('Optional. The principals that may read secrets.')
param readers string[] = []

resource groups 'Microsoft.Resources/resourceGroups@2022-09-01' = [
  for environment in environments: {
    name: 'orchard-${environment}'
    location: location
    tags: tagsFor(environment)
  }
]

module networks 'network.bicep' = [
  for (environment, i) in environments: {
    name: 'network-${environment}'
    scope: groups[i]
    params: { name: environment, location: location, addressSpace: '10.${i}.0.0/16', subnets: subnets }
  }
]

module vaults 'vault.bicep' = [
  for (environment, i) in environments: {
    name: 'vault-${environment}'
    scope: groups[i]
    params: {
      name: 'kv${uniqueString(groups[i].id)}'
      location: location
      subnetIds: networks[i].outputs.subnetIds
      readers: union(readers, machines[i].outputs.principalIds)
      tags: tagsFor(environment)
    }
  }
]

module machines 'machines.bicep' = [
  for (environment, i) in environments: {
    name: 'machines-${environment}'
    scope: groups[i]
    params: {
      name: environment
      location: location
      count: environment == 'prod' ? 3 : 1
      subnetId: networks[i].outputs.subnetIds[0]
      publicKey: publicKey
    }
  }
]

@description('The address of each vault.')
output vaultUris string[] = [for i in range(0, length(environments)): vaults[i].outputs.uri]
