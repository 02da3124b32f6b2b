terraform {
  required_providers {
    kubernetes = { source = "hawser.local/hawser/kubernetes" }
  }
}

provider "kubernetes" {
  config_path = "~/.kube/config"
}
