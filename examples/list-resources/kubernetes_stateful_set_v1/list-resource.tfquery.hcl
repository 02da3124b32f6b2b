# Needs Terraform 1.14.
list "kubernetes_stateful_set_v1" "shop" {
  provider = kubernetes

  config {
    namespace = "shop"
  }
}
