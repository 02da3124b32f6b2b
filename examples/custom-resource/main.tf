# A custom resource definition and a resource of that kind, in one apply.
# The plan needs no schema, so the kind does not have to exist yet.

terraform {
  required_providers {
    kubernetes = { source = "hawser.local/hawser/kubernetes" }
  }
}

provider "kubernetes" {
  config_path = var.kubeconfig_path
}

resource "kubernetes_manifest" "backups" {
  manifest = {
    apiVersion = "apiextensions.k8s.io/v1"
    kind       = "CustomResourceDefinition"
    metadata   = { name = "backups.${var.group}" }
    spec = {
      group = var.group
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
    apiVersion = "${var.group}/v1"
    kind       = "Backup"
    metadata   = { name = "nightly", namespace = var.namespace }
    spec       = { schedule = "0 3 * * *" }
  }
}
