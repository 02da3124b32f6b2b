# Needs Terraform 1.14.
list "kubernetes_config_map_v1" "shop" {
  provider = kubernetes

  config {
    namespace = "shop"
  }
}
