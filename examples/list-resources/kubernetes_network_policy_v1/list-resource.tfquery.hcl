# Needs Terraform 1.14.
list "kubernetes_network_policy_v1" "shop" {
  provider = kubernetes

  config {
    namespace = "shop"
  }
}
