# Needs Terraform 1.14.
list "kubernetes_replica_set_v1" "shop" {
  provider = kubernetes

  config {
    namespace = "shop"
  }
}
