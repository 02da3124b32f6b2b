# Needs Terraform 1.14.
# Needs Kubernetes 1.34.
list "kubernetes_volume_attributes_class_v1" "all" {
  provider = kubernetes
}
