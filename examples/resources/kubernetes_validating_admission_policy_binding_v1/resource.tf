# Needs Kubernetes 1.30.
resource "kubernetes_validating_admission_policy_binding_v1" "production" {
  metadata {
    name = "minimum-replicas-in-production"
  }

  spec {
    policy_name        = "minimum-replicas"
    validation_actions = ["Deny"]

    match_resources {
      namespace_selector {
        match_labels = { environment = "production" }
      }
    }
  }
}
