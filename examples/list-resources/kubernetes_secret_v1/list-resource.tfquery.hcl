# Needs Terraform 1.14.
list "kubernetes_secret_v1" "shop" {
  provider = kubernetes

  config {
    namespace = "shop"
  }
}
