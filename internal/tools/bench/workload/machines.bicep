@description('Required. What the names of the machines start with.')
param name string

@description('Required. Where the resources go.')
param location string

@description('Optional. How many machines there are.')
@minValue(1)
@maxValue(10)
param count int = 1

@description('Required. The subnet that they join.')
param subnetId string

@description('Optional. The administrator\'s name.')
param administrator string = 'gardener'

@description('Required. The administrator\'s public key.')
@secure()
param publicKey string

var names = [for i in range(0, count): '${name}-${padLeft(i, 2, '0')}']

resource cards 'Microsoft.Network/networkInterfaces@2023-11-01' = [
  for machine in names: {
    name: machine
    location: location
    properties: {
      ipConfigurations: [{ name: 'main', properties: { subnet: { id: subnetId }, privateIPAllocationMethod: 'Dynamic' } }]
    }
  }
]

@batchSize(2)
resource machines 'Microsoft.Compute/virtualMachines@2023-09-01' = [
  for (machine, i) in names: {
    name: machine
    location: location
    zones: count > 1 ? [string(i % 3 + 1)] : []
    identity: { type: 'SystemAssigned' }
    properties: {
      hardwareProfile: { vmSize: count > 1 ? 'Standard_D4s_v5' : 'Standard_B2s' }
      networkProfile: { networkInterfaces: [{ id: cards[i].id }] }
      storageProfile: {
        imageReference: { publisher: 'Debian', offer: 'debian-12', sku: '12-gen2', version: 'latest' }
        osDisk: { createOption: 'FromImage', managedDisk: { storageAccountType: 'Premium_LRS' } }
      }
      osProfile: {
        computerName: machine
        adminUsername: administrator
        linuxConfiguration: {
          disablePasswordAuthentication: true
          ssh: { publicKeys: [{ path: '/home/${administrator}/.ssh/authorized_keys', keyData: publicKey }] }
        }
      }
    }
  }
]

@description('The identity of each machine.')
output principalIds string[] = [for i in range(0, count): machines[i].identity.principalId]
