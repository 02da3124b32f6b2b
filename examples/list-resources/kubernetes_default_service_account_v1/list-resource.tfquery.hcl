# Needs Terraform 1.14.
list "kubernetes_default_service_account_v1" "team_a" {
  provider = kubernetes

  config {
    namespace = "team-a"

    # Kubernetes makes these accounts, so they are left out by default.
    include_owned = true
  }
}
