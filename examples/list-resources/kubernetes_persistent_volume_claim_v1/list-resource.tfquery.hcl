# Needs Terraform 1.14.
list "kubernetes_persistent_volume_claim_v1" "shop" {
  provider = kubernetes

  config {
    namespace = "shop"
  }
}
