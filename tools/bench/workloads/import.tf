import {
  for_each = local.indexes
  to       = kubernetes_config_map_v1.found[each.key]
  id       = "${local.namespace}/item-${each.key}"
}

resource "kubernetes_config_map_v1" "found" {
  count = var.size
  metadata {
    name      = "item-${count.index}"
    namespace = local.namespace
  }
  data = { owner = "item-${count.index}" }
}
