import {
  for_each = local.names
  to       = kubernetes_config_map_v1.found[each.key]
  id       = "${local.namespace}/${each.key}"
}

resource "kubernetes_config_map_v1" "found" {
  for_each = local.names
  metadata {
    name      = each.key
    namespace = local.namespace
  }
  data = { owner = each.key }
}
