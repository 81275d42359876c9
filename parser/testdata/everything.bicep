// One of every construct, for tests, fuzzing and benchmarks.
targetScope = 'resourceGroup'
metadata owner = { team: 'platform', 'cost centre': 4711 }

import { sizes, 'odd name' as odd, tier as level } from './shared.bicep'
import * as shared from './shared.bicep'
extension az
extension 'br:example.test/ext:1.0' with { token: 'x' } as ext

@description('Where the resources go. It defaults to the location of the group that is being deployed to.')
@sys.allowed([
  'westeurope'
  'northeurope'
])
param location string = resourceGroup().location

@description('An existing account, or nothing for a new one.')
param logsId string?
param network resource 'Microsoft.Network/virtualNetworks@2023-11-01'

@export()
type subnet = {
  @description('The name, which is unique in its network.')
  @minLength(1)
  name: string
  'address-prefix': string[]?
  kind:
    | 'public'
    | 'private'
    | -1
    | null
  pair: [int, (true | false)]
  sku: resourceInput<'Microsoft.Storage/storageAccounts@2023-01-01'>.sku!
  parts: [shared.list[*], shared.map.*, shared.pair[0], sys.resourceOutput<'A.B/c@2020-01-01'>]
  *: object
}

func label(prefix string, n int) string => '${prefix}-${n + 1}\n\u{1F600}'

var else = { if: 1, existing: 2, update: !true }
var count int = -1 * 2 / 3 % 4 + 5 - 6
var tests = [1 < 2 && 2 <= 3 || 3 > 4, 4 >= 5 == false != true, 'a' =~ 'A', 'a' !~ 'b', null ?? 1]
var picked = empty(logsId) /* new */
  ? map(range(0, 3), i => i)[^1]
  : reduce([...tests], {}, (all, next) => { ...all, '${next}': next.?a[?0]! })
var script = $'''
echo ${location}
'''

#disable-next-line BCP081 no-unused-vars // not in the catalog yet
resource logs 'Microsoft.Storage/storageAccounts@2023-01-01' = if (empty(logsId)) {
  name: 'logs${uniqueString(resourceGroup().id)}'
  location: location
  kind: 'StorageV2'
  sku: { name: 'Standard_LRS' }
  properties: {
    minimumTlsVersion: 'TLS1_2'
    networkAcls: {
      defaultAction: 'Deny'
      ipRules: [for (rule, i) in sizes: { value: rule, action: 'Allow' }]
    }
  }

  @description('The blob service.')
  resource blobs 'blobServices' existing = {
    name: 'default'
  }
} else if (count > 0) update {
  id: logsId
} else existing {
  id: logsId
}

@batchSize(2)
module apps './app.bicep' = [
  for size in sizes: if (size > 0) {
    name: 'app${size}'
    params: {
      location: location
      endpoint: logs.properties.primaryEndpoints.blob
    }
  }
]

test small './app.bicep' = { params: {} }
assert positive = count > 0
output key string = logs::blobs.listKeys().keys[0].value
output account resource = logs

resource made 'Microsoft.Network/routeTables@2023-11-01' = if (true) module 'table.bicep' {
  resourceName: 'made'
} else existing {
  name: 'found'
}
resource alone 'Microsoft.Network/routeTables@2023-11-01' = module 'table.bicep' {}
