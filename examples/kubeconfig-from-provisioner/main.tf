# A provisioner writes the kubeconfig during the apply that uses it, as
# `aws eks update-kubeconfig` would. A provisioner runs once: if the file is
# lost, apply with -replace=terraform_data.kubeconfig.

terraform {
  required_providers {
    kubernetes = { source = "hawser.local/hawser/kubernetes" }
  }
}

locals {
  kubeconfig_path = "${path.module}/kubeconfig"
}

provider "kubernetes" {
  config_path = local.kubeconfig_path
}

resource "terraform_data" "kubeconfig" {
  provisioner "local-exec" {
    command     = "umask 077 && printenv CONTENT > \"$FILE\""
    environment = { CONTENT = var.kubeconfig, FILE = local.kubeconfig_path }
  }
}

resource "kubernetes_pod_v1" "web" {
  depends_on = [terraform_data.kubeconfig]
  metadata {
    name      = "web"
    namespace = var.namespace
  }
  spec {
    container {
      name  = "nginx"
      image = "nginx:1.27"
    }
  }
}
