data "kubernetes_priority_class_v1" "customer_facing" {
  metadata {
    name = "customer-facing"
  }
}

output "priority" {
  value = data.kubernetes_priority_class_v1.customer_facing.value
}
