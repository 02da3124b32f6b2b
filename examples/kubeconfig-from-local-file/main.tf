# The kubeconfig is written during the apply that uses it. At plan time the file
# may be absent, as on a new CI runner, or may still point at another cluster.

terraform {
  required_providers {
    kubernetes = { source = "hawser.local/hawser/kubernetes" }
    local      = { source = "hashicorp/local" }
  }
}

locals {
  kubeconfig_path = "${path.module}/kubeconfig"
}

provider "kubernetes" {
  config_path = local.kubeconfig_path
}

resource "local_file" "kubeconfig" {
  filename        = local.kubeconfig_path
  content         = var.kubeconfig
  file_permission = "0600"
}

resource "kubernetes_pod_v1" "web" {
  depends_on = [local_file.kubeconfig]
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
