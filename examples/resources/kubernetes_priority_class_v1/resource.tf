resource "kubernetes_priority_class_v1" "customer_facing" {
  metadata {
    name = "customer-facing"
  }

  value       = 100000
  description = "Pods that serve customers come before batch work."
}
