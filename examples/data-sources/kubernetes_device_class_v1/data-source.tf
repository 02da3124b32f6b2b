# Needs Kubernetes 1.34.
data "kubernetes_device_class_v1" "gpu" {
  metadata {
    name = "gpu.example.com"
  }
}

output "selector" {
  value = data.kubernetes_device_class_v1.gpu.spec[0].selector[0].cel[0].expression
}
