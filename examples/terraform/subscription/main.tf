terraform {
  required_providers {
    azurerm  = { source = "hashicorp/azurerm", version = "~> 4.0" }
    external = { source = "hashicorp/external" }
  }
}

variable "subscription_id" {
  type = string
}

provider "azurerm" {
  subscription_id = var.subscription_id
  features {}
}

data "external" "app" {
  program = ["bicepx", "terraform"]
  query   = { file = "${path.module}/prod.bicepparam" }
}

resource "azurerm_subscription_template_deployment" "app" {
  name               = "app"
  location           = "westeurope"
  template_content   = data.external.app.result.template
  parameters_content = data.external.app.result.parameters
}

output "group" {
  value = jsondecode(azurerm_subscription_template_deployment.app.output_content).group.value
}
