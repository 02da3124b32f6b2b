data "kubernetes_config_map_v1" "typed" {
  count = var.size
  metadata {
    name      = "item-${count.index}"
    namespace = local.namespace
  }
}

data "kubernetes_resource" "any" {
  count       = var.size
  api_version = "v1"
  kind        = "ConfigMap"
  metadata {
    name      = "item-${count.index}"
    namespace = local.namespace
  }
}

data "kubernetes_resources" "all" {
  api_version = "v1"
  kind        = "ConfigMap"
  namespace   = local.namespace
}

data "kubernetes_all_namespaces" "all" {}

data "kubernetes_nodes" "all" {}

data "kubernetes_server_version" "this" {}
