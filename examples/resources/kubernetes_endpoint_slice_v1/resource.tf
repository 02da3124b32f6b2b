resource "kubernetes_endpoint_slice_v1" "warehouse" {
  metadata {
    name      = "warehouse-1"
    namespace = "shop"
    labels    = { "kubernetes.io/service-name" = "warehouse" }
  }

  address_type = "IPv4"

  endpoint {
    addresses = ["192.0.2.30"]
  }

  port {
    name     = "https"
    port     = 443
    protocol = "TCP"
  }
}
