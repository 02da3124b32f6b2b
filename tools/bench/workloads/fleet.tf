resource "kubernetes_config_map_v1" "spread" {
  count   = var.size
  cluster = "cluster-${count.index % 10}"
  metadata {
    name      = "item-${count.index}"
    namespace = local.namespace
  }
  data = { revision = var.revision }
}
