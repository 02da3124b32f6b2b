data "kubernetes_namespace_v1" "payments" {
  metadata {
    name = "payments"
  }
}

output "pod_security" {
  value = data.kubernetes_namespace_v1.payments.metadata[0].labels["pod-security.kubernetes.io/enforce"]
}
