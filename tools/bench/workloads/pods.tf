resource "kubernetes_deployment_v1" "large" {
  for_each         = local.names
  wait_for_rollout = false
  metadata {
    name      = each.key
    namespace = local.namespace
  }
  spec {
    replicas = 0
    selector {
      match_labels = { name = each.key }
    }
    template {
      metadata {
        labels = { name = each.key }
      }
      spec {
        dynamic "container" {
          for_each = range(10)
          content {
            name  = "part-${container.key}"
            image = "part:${var.revision}"
            dynamic "env" {
              for_each = range(100)
              content {
                name  = "OPTION_${env.key}"
                value = "choice"
              }
            }
          }
        }
      }
    }
  }
}
