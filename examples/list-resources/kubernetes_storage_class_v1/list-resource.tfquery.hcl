# Needs Terraform 1.14.
list "kubernetes_storage_class_v1" "all" {
  provider = kubernetes
}
