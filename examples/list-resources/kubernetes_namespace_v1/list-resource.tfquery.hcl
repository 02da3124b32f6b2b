# Needs Terraform 1.14.
list "kubernetes_namespace_v1" "all" {
  provider = kubernetes
}
