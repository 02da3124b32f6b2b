resource "kubernetes_certificate_signing_request_v1" "auditor" {
  metadata {
    name = "auditor"
  }

  spec {
    request            = file("${path.module}/auditor.csr")
    signer_name        = "kubernetes.io/kube-apiserver-client"
    usages             = ["client auth"]
    expiration_seconds = 86400
  }
}

output "certificate" {
  value = kubernetes_certificate_signing_request_v1.auditor.certificate
}
