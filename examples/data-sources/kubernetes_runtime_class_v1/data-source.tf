data "kubernetes_runtime_class_v1" "gvisor" {
  metadata {
    name = "gvisor"
  }
}

output "handler" {
  value = data.kubernetes_runtime_class_v1.gvisor.handler
}
