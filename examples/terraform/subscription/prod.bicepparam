using 'main.bicep'

param name = 'app-prod'
