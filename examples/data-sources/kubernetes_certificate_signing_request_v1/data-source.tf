data "kubernetes_certificate_signing_request_v1" "alice" {
  metadata {
    name = "alice"
  }
}

output "signer" {
  value = data.kubernetes_certificate_signing_request_v1.alice.spec[0].signer_name
}
