variable "subscription_id" {
  type = string
}

variable "resource_group" {
  type = string
}

locals {
  stack_name = "logs"
}

data "external" "stack" {
  program = ["bicepx", "terraform"]
  query = {
    file               = "${path.module}/prod.bicepparam"
    name               = local.stack_name
    subscription_id    = var.subscription_id
    resource_group     = var.resource_group
    stack              = "true"
    action_on_unmanage = "detachAll"
    deny_settings_mode = "denyDelete"
  }
}
