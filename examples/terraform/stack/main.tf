terraform {
  required_providers {
    azapi    = { source = "Azure/azapi", version = "~> 2.0" }
    external = { source = "hashicorp/external" }
  }
}

provider "azapi" {
  subscription_id = var.subscription_id
}

resource "azapi_resource" "stack" {
  name      = local.stack_name
  type      = data.external.stack.result.type
  parent_id = data.external.stack.result.parent_id
  body      = jsondecode(data.external.stack.result.body)

  # Azure takes what to delete with a stack from the request that deletes it, and not from the stack.
  delete_query_parameters = jsondecode(data.external.stack.result.delete_query_parameters)

  # The provider's own list of API versions may be older than this one.
  schema_validation_enabled = false
  response_export_values    = ["properties.outputs"]
}

output "storage" {
  value = azapi_resource.stack.output.properties.outputs.storage.value
}
