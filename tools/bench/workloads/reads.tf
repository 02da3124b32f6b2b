data "kubernetes_config_map_v1" "typed" {
  for_each = local.names
  metadata {
    name      = each.key
    namespace = local.namespace
  }
}

data "kubernetes_resource" "any" {
  for_each    = local.names
  api_version = "v1"
  kind        = "ConfigMap"
  metadata {
    name      = each.key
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
