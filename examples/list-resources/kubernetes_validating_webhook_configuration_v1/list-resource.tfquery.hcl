# Needs Terraform 1.14.
list "kubernetes_validating_webhook_configuration_v1" "all" {
  provider = kubernetes
}
