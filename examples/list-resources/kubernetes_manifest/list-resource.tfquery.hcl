# Needs Terraform 1.14.
list "kubernetes_manifest" "certificates" {
  provider = kubernetes

  config {
    api_version = "cert-manager.io/v1"
    kind        = "Certificate"
    namespace   = "shop"
  }
}
