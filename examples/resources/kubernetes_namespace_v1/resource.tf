resource "kubernetes_namespace_v1" "payments" {
  metadata {
    name = "payments"
    labels = {
      "pod-security.kubernetes.io/enforce" = "restricted"
    }
  }
}
