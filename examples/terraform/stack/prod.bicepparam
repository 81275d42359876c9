using 'main.bicep'

param tags = { stage: 'prod' }
