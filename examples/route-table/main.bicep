// Attaches a route table to a subnet that another team owns, and leaves the rest of the subnet as it is.
param subnetId string
param firewallAddress string
param location string = resourceGroup().location

resource table 'Microsoft.Network/routeTables@2023-11-01' = {
  name: 'egress'
  location: location
  properties: {
    routes: [
      {
        name: 'firewall'
        properties: { addressPrefix: '0.0.0.0/0', nextHopType: 'VirtualAppliance', nextHopIpAddress: firewallAddress }
      }
    ]
  }
}

// Once this leaves the source, `bicepx undo` takes the table off the subnet again.
@onDestroy('remove')
resource subnet 'Microsoft.Network/virtualNetworks/subnets@2023-11-01' update = {
  id: subnetId
  properties: { routeTable: { id: table.id } }
}

output addressPrefix string = subnet.properties.addressPrefix
