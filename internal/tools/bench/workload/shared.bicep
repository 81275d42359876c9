@export()
@description('A subnet, and the ports that it opens.')
type subnet = {
  @description('Required. The name of the subnet.')
  name: string

  @description('Required. The length of its prefix.')
  @minValue(20)
  @maxValue(29)
  size: int

  @description('Optional. The TCP ports that may be reached from outside.')
  openPorts: int[]?
}

@export()
@description('The tags that every resource of an environment has.')
func tagsFor(environment string) object => { environment: environment, critical: string(environment == 'prod') }
