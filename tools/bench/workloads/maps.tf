resource "kubernetes_config_map_v1" "small" {
  count = var.size
  metadata {
    name      = "item-${count.index}"
    namespace = local.namespace
  }
  data = { owner = "item-${count.index}", revision = var.revision }
}
