targetScope = 'subscription'

param name string
param location string = deployment().location

resource group 'Microsoft.Resources/resourceGroups@2024-03-01' = {
  name: name
  location: location
}

output group object = {
  id: group.id
  location: group.location
}
