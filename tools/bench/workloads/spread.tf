resource "kubernetes_config_map_v1" "spread" {
  count = var.size
  metadata {
    name      = "item-${count.index}"
    namespace = "space-${count.index % 200}"
  }
  data = { revision = var.revision }
}
