using './everything.bicep' with { mode: 'stack' }
extends './base.bicepparam'
import { sizes } from './shared.bicep'
extensionConfig ext with { token: 'x' }

type size = 1 | 2
var region = 'westeurope'

@description('As near as can be.')
param location = region
