resource "kubernetes_validating_webhook_configuration_v1" "image_policy" {
  metadata {
    name        = "image-policy"
    annotations = { "cert-manager.io/inject-ca-from" = "platform/image-policy" }
  }

  webhook {
    name                      = "images.example.com"
    admission_review_versions = ["v1"]
    side_effects              = "None"

    client_config {
      service {
        namespace = "platform"
        name      = "image-policy"
        path      = "/validate"
      }
    }

    rule {
      operations   = ["CREATE", "UPDATE"]
      api_groups   = [""]
      api_versions = ["v1"]
      resources    = ["pods"]
    }

    namespace_selector {
      match_labels = { "example.com/image-policy" = "enabled" }
    }
  }
}
