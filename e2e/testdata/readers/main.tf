locals {
  both = toset(["full", "bare", "missing"])
  full = toset(["full", "missing"])
  own  = toset([var.namespace, "missing"])
}

data "kubernetes_config_map_v1" "it" {
  for_each = local.both
  metadata {
    name      = each.key
    namespace = var.namespace
  }
}

data "kubernetes_secret_v1" "it" {
  for_each = local.both
  metadata {
    name      = each.key
    namespace = var.namespace
  }
}

data "kubernetes_service_v1" "it" {
  for_each = local.both
  metadata {
    name      = each.key
    namespace = var.namespace
  }
}

data "kubernetes_service_account_v1" "it" {
  for_each = local.both
  metadata {
    name      = each.key
    namespace = var.namespace
  }
}

data "kubernetes_pod_v1" "it" {
  for_each = local.both
  metadata {
    name      = each.key
    namespace = var.namespace
  }
}

data "kubernetes_persistent_volume_claim_v1" "it" {
  for_each = local.full
  metadata {
    name      = each.key
    namespace = var.namespace
  }
}

data "kubernetes_endpoints_v1" "it" {
  for_each = local.full
  metadata {
    name      = each.key
    namespace = var.namespace
  }
}

data "kubernetes_endpoint_slice_v1" "it" {
  for_each = local.full
  metadata {
    name      = each.key
    namespace = var.namespace
  }
}

data "kubernetes_ingress_v1" "it" {
  for_each = local.full
  metadata {
    name      = each.key
    namespace = var.namespace
  }
}

data "kubernetes_namespace_v1" "it" {
  for_each = local.own
  metadata {
    name = each.key
  }
}

data "kubernetes_storage_class_v1" "it" {
  for_each = local.own
  metadata {
    name = each.key
  }
}

data "kubernetes_mutating_webhook_configuration_v1" "it" {
  for_each = local.own
  metadata {
    name = each.key
  }
}

data "kubernetes_persistent_volume_v1" "it" {
  for_each = toset([var.namespace])
  metadata {
    name = each.key
  }
}

data "kubernetes_secret" "it" {
  for_each = local.full
  metadata {
    name      = each.key
    namespace = var.namespace
  }
  binary_data = { password = "", absent = "" }
}

data "kubernetes_persistent_volume_claim" "it" {
  for_each = toset(["full"])
  metadata {
    name      = each.key
    namespace = var.namespace
  }
  spec {}
}

data "kubernetes_service" "it" {
  metadata {
    name = "kubernetes"
  }
}

data "kubernetes_resource" "it" {
  for_each = {
    Service      = { api_version = "v1", name = "full" }
    ConfigMap    = { api_version = "v1", name = "bare" }
    Ingress      = { api_version = "networking.k8s.io/v1", name = "full" }
    StorageClass = { api_version = "storage.k8s.io/v1", name = var.namespace }
    Gadget       = { api_version = "${var.namespace}.example.com/v1", name = "full" }
  }
  api_version = each.value.api_version
  kind        = each.key
  metadata {
    name      = each.value.name
    namespace = var.namespace
  }
}

data "kubernetes_resources" "it" {
  for_each = {
    labelled = { label_selector = "app=web" }
    named    = { field_selector = "metadata.name=bare" }
    none     = { label_selector = "app=none" }
    first    = { limit = 1 }
  }
  api_version    = "v1"
  kind           = "ConfigMap"
  namespace      = var.namespace
  label_selector = try(each.value.label_selector, null)
  field_selector = try(each.value.field_selector, null)
  limit          = try(each.value.limit, null)
}

data "kubernetes_nodes" "it" {
  metadata {
    labels = { test = var.namespace }
  }
}

data "kubernetes_all_namespaces" "it" {}

data "kubernetes_server_version" "it" {}

locals {
  text = <<-YAML
    # A comment
    apiVersion: v1
    kind: Thing
    metadata:
      name: one
      labels: {}
    spec:
      numbers: [1, 2.5, -3, 1000000, 0644]
      words: [yes, "no", "1", "a: b", ""]
      nothing: null
      mixed: [{a: 1}, {b: [true]}]
      block: |
        two
        lines
      long: "a line that goes on for rather more than the eighty columns at which an encoder may fold it"
    YAML
}

output "decoded" {
  value = provider::kubernetes::manifest_decode(local.text)
}

output "decoded_multi" {
  value = provider::kubernetes::manifest_decode_multi("---\n${local.text}---\n\n---\n${local.text}")
}

output "encoded" {
  value = provider::kubernetes::manifest_encode(yamldecode(local.text))
}

output "encoded_list" {
  value = provider::kubernetes::manifest_encode([for name in ["a", "b"] : { apiVersion = "v1", kind = "Thing", metadata = tomap({ name = name }) }])
}
