# Needs Terraform 1.14.
list "kubernetes_priority_class_v1" "all" {
  provider = kubernetes
}
