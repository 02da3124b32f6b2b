resource "kubernetes_manifest" "certificate" {
  manifest = {
    apiVersion = "cert-manager.io/v1"
    kind       = "Certificate"
    metadata   = { name = "shop", namespace = "shop" }
    spec = {
      secretName = "shop-tls"
      dnsNames   = ["shop.example.com"]
      issuerRef  = { kind = "ClusterIssuer", name = "letsencrypt" }
    }
  }
}
