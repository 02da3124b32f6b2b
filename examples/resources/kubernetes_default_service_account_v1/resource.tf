# Pods that name no account get no API token.
resource "kubernetes_default_service_account_v1" "team_a" {
  metadata {
    name      = "default"
    namespace = "team-a"
  }

  automount_service_account_token = false
}
