using 'main.bicep'

param name = 'app-prod'
param isNew = true
