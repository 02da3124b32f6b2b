# Needs Terraform 1.14.
list "kubernetes_endpoint_slice_v1" "shop" {
  provider = kubernetes

  config {
    namespace = "shop"
  }
}
