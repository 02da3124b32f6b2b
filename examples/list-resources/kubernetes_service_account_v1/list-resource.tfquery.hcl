# Needs Terraform 1.14.
list "kubernetes_service_account_v1" "shop" {
  provider = kubernetes

  config {
    namespace = "shop"
  }
}
