targetScope = 'subscription'

param name string
param isNew bool
param location string = deployment().location

resource group 'Microsoft.Resources/resourceGroups@2024-03-01' = if (isNew) {
  name: name
  location: location
} else existing {
  name: name
}

output group object = {
  id: group.id
  location: group.location
}
