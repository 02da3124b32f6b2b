# The addresses of a Service that has the same name and no selector.
resource "kubernetes_endpoints_v1" "legacy_database" {
  metadata {
    name      = "legacy-database"
    namespace = "shop"
  }

  subset {
    address {
      ip = "192.0.2.20"
    }
    port {
      name = "postgres"
      port = 5432
    }
  }
}
