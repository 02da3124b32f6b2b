# Needs Terraform 1.14.
list "kubernetes_role_v1" "shop" {
  provider = kubernetes

  config {
    namespace = "shop"
  }
}
