# Needs Terraform 1.14.
list "kubernetes_persistent_volume_v1" "all" {
  provider = kubernetes
}
