# Needs Terraform 1.14.
list "kubernetes_mutating_webhook_configuration_v1" "all" {
  provider = kubernetes
}
