# Needs Terraform 1.14.
# Needs Kubernetes 1.34.
list "kubernetes_device_class_v1" "all" {
  provider = kubernetes
}
