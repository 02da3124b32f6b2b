resource "kubernetes_config_map_v1" "small" {
  for_each = local.names
  metadata {
    name      = each.key
    namespace = local.namespace
  }
  data = { owner = each.key, revision = var.revision }
}
