resource "kubernetes_namespace_v1" "shop" {
  metadata {
    name = "shop"
  }
}

locals {
  namespace = kubernetes_namespace_v1.shop.metadata[0].name
}

resource "kubernetes_config_map_v1" "web" {
  metadata {
    name      = "web"
    namespace = local.namespace
  }
  data = { GREETING = "hello" }
}

resource "kubernetes_deployment_v1" "web" {
  metadata {
    name      = "web"
    namespace = local.namespace
  }
  spec {
    replicas = 2
    selector {
      match_labels = { app = "web" }
    }
    template {
      metadata {
        labels = { app = "web" }
      }
      spec {
        container {
          name  = "nginx"
          image = "nginx:1.27"
          env_from {
            config_map_ref {
              name = kubernetes_config_map_v1.web.metadata[0].name
            }
          }
        }
      }
    }
  }
}

resource "kubernetes_service_v1" "web" {
  metadata {
    name      = "web"
    namespace = local.namespace
  }
  spec {
    selector = kubernetes_deployment_v1.web.spec[0].selector[0].match_labels
    port {
      port = 80
    }
  }
}

resource "kubernetes_manifest" "backups" {
  manifest = {
    apiVersion = "apiextensions.k8s.io/v1"
    kind       = "CustomResourceDefinition"
    metadata   = { name = "backups.example.com" }
    spec = {
      group = "example.com"
      scope = "Namespaced"
      names = { kind = "Backup", plural = "backups" }
      versions = [{
        name    = "v1"
        served  = true
        storage = true
        schema = {
          openAPIV3Schema = {
            type = "object"
            properties = {
              spec = {
                type = "object"
                properties = {
                  schedule = { type = "string" }
                  keep     = { type = "integer", default = 7 }
                }
              }
            }
          }
        }
      }]
    }
  }
}

resource "kubernetes_manifest" "nightly" {
  depends_on = [kubernetes_manifest.backups]
  manifest = {
    apiVersion = "example.com/v1"
    kind       = "Backup"
    metadata   = { name = "nightly", namespace = local.namespace }
    spec       = { schedule = "0 3 * * *" }
  }
}
