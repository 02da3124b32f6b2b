data "kubernetes_storage_class_v1" "fast" {
  metadata {
    name = "fast"
  }
}

output "volume_type" {
  value = data.kubernetes_storage_class_v1.fast.parameters["type"]
}
