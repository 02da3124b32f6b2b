# Needs Kubernetes 1.30.
data "kubernetes_validating_admission_policy_v1" "minimum_replicas" {
  metadata {
    name = "minimum-replicas"
  }
}

output "failure_policy" {
  value = data.kubernetes_validating_admission_policy_v1.minimum_replicas.spec.failure_policy
}
