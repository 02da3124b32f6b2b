# Needs Terraform 1.14.
list "kubernetes_replication_controller_v1" "shop" {
  provider = kubernetes

  config {
    namespace = "shop"
  }
}
