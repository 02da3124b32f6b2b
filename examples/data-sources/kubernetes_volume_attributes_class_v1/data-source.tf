# Needs Kubernetes 1.34.
data "kubernetes_volume_attributes_class_v1" "high_iops" {
  metadata {
    name = "high-iops"
  }
}

output "iops" {
  value = data.kubernetes_volume_attributes_class_v1.high_iops.parameters["iops"]
}
