data "kubernetes_mutating_webhook_configuration_v1" "sidecar_injector" {
  metadata {
    name = "sidecar-injector"
  }
}

output "failure_policy" {
  value = data.kubernetes_mutating_webhook_configuration_v1.sidecar_injector.webhook[0].failure_policy
}
