# A config map and a secret filled from another resource. At plan time one value
# of the secret is unknown, and so is the whole of the config map, keys included.

terraform {
  required_providers {
    kubernetes = { source = "hawser.local/hawser/kubernetes" }
  }
}

provider "kubernetes" {
  config_path = var.kubeconfig_path
}

# Stands for a cloud database. Its id and output are known only after apply.
resource "terraform_data" "database" {
  input = { host = "db.example.com", port = 5432 }
}

resource "kubernetes_config_map_v1" "database" {
  metadata {
    name      = "database"
    namespace = var.namespace
  }
  data = terraform_data.database.output
}

resource "kubernetes_secret_v1" "database" {
  metadata {
    name      = "database"
    namespace = var.namespace
  }
  data = {
    username = "shop"
    password = terraform_data.database.id
  }
}
