// Azure refuses a change to customData once a machine exists, so it is sent on the first deployment only. The caller
// says which deployment that is, and `bicepx snapshot` shows what each value sends.
//
// Plain Bicep can ask Azure instead. @onlyIfNotExists() skips the whole machine once it exists, so no later change
// reaches it. `customData: this.exists() ? null : ...` leaves out that one property, but only Azure knows the answer,
// so no offline plan can show it.
param firstDeployment bool
param name string
param location string = resourceGroup().location
param nicId string
param sshKey string

var osProfile = {
  computerName: name
  adminUsername: name
  linuxConfiguration: { ssh: { publicKeys: [{ path: '/home/${name}/.ssh/authorized_keys', keyData: sshKey }] } }
}

var properties = {
  hardwareProfile: { vmSize: 'Standard_B2s' }
  storageProfile: {
    imageReference: { publisher: 'Canonical', offer: 'ubuntu-24_04-lts', sku: 'server', version: 'latest' }
  }
  networkProfile: { networkInterfaces: [{ id: nicId }] }
}

resource machine 'Microsoft.Compute/virtualMachines@2024-03-01' = if (firstDeployment) {
  name: name
  location: location
  properties: { ...properties, osProfile: { ...osProfile, customData: loadFileAsBase64('cloud-init.yaml') } }
} else {
  name: name
  location: location
  properties: { ...properties, osProfile: osProfile }
}

output id string = machine.id
