# Needs Terraform 1.14.
list "kubernetes_custom_resource_definition_v1" "all" {
  provider = kubernetes
}
