data "kubernetes_validating_webhook_configuration_v1" "image_policy" {
  metadata {
    name = "image-policy"
  }
}

output "failure_policy" {
  value = data.kubernetes_validating_webhook_configuration_v1.image_policy.webhook[0].failure_policy
}
