# A token for the service account platform/ci. It is kept in the state.
resource "kubernetes_token_request_v1" "ci" {
  metadata {
    name      = "ci"
    namespace = "platform"
  }

  spec {
    audiences          = ["vault"]
    expiration_seconds = 3600
  }
}

output "token" {
  value     = kubernetes_token_request_v1.ci.token
  sensitive = true
}
