# Needs Kubernetes 1.30.
data "kubernetes_validating_admission_policy_binding_v1" "production" {
  metadata {
    name = "minimum-replicas-in-production"
  }
}

output "actions" {
  value = data.kubernetes_validating_admission_policy_binding_v1.production.spec[0].validation_actions
}
