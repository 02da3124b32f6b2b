# Needs Terraform 1.11 or OpenTofu 1.11.
ephemeral "kubernetes_token_request_v1" "ci" {
  metadata {
    name      = "ci"
    namespace = "platform"
  }

  spec {
    audiences          = ["vault"]
    expiration_seconds = 3600
  }
}

resource "kubernetes_secret_v1" "vault_login" {
  metadata {
    name      = "vault-login"
    namespace = "platform"
  }

  data_wo          = { token = ephemeral.kubernetes_token_request_v1.ci.token }
  data_wo_revision = 1
}
