# Needs Terraform 1.11 or OpenTofu 1.11.
ephemeral "kubernetes_certificate_signing_request_v1" "auditor" {
  metadata {
    name = "auditor-session"
  }

  spec {
    request            = file("${path.module}/auditor.csr")
    signer_name        = "kubernetes.io/kube-apiserver-client"
    usages             = ["client auth"]
    expiration_seconds = 3600
  }
}

resource "kubernetes_secret_v1" "auditor_certificate" {
  metadata {
    name      = "auditor-certificate"
    namespace = "platform"
  }

  data_wo          = { "tls.crt" = ephemeral.kubernetes_certificate_signing_request_v1.auditor.certificate }
  data_wo_revision = 1
}
