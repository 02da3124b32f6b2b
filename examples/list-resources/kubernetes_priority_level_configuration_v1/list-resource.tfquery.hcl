# Needs Terraform 1.14.
list "kubernetes_priority_level_configuration_v1" "all" {
  provider = kubernetes
}
