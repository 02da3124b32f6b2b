# Needs Terraform 1.14.
# Needs Kubernetes 1.34.
list "kubernetes_resource_claim_v1" "shop" {
  provider = kubernetes

  config {
    namespace = "shop"
  }
}
