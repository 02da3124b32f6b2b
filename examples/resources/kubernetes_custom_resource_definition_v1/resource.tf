resource "kubernetes_custom_resource_definition_v1" "backups" {
  metadata {
    name = "backups.example.com"
  }

  spec {
    group = "example.com"
    scope = "Namespaced"

    names {
      kind   = "Backup"
      plural = "backups"
    }

    version {
      name    = "v1"
      served  = true
      storage = true

      schema {
        open_api_v3_schema = jsonencode({
          type = "object"
          properties = {
            spec = {
              type       = "object"
              properties = { schedule = { type = "string" } }
            }
          }
        })
      }
    }
  }
}
