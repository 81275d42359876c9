using 'main.bicep'

param workspaceId = '/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/platform/providers/Microsoft.OperationalInsights/workspaces/shared'
