resource "kubernetes_mutating_webhook_configuration_v1" "sidecar_injector" {
  metadata {
    name        = "sidecar-injector"
    annotations = { "cert-manager.io/inject-ca-from" = "platform/sidecar-injector" }
  }

  webhook {
    name                      = "sidecars.example.com"
    admission_review_versions = ["v1"]
    side_effects              = "None"

    client_config {
      service {
        namespace = "platform"
        name      = "sidecar-injector"
        path      = "/mutate"
      }
    }

    rule {
      operations   = ["CREATE"]
      api_groups   = [""]
      api_versions = ["v1"]
      resources    = ["pods"]
    }

    namespace_selector {
      match_labels = { "example.com/sidecars" = "enabled" }
    }
  }
}
