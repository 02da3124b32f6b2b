resource "kubernetes_deployment_v1" "large" {
  count            = var.size
  wait_for_rollout = false
  metadata {
    name      = "item-${count.index}"
    namespace = local.namespace
  }
  spec {
    replicas = 0
    selector {
      match_labels = { name = "item-${count.index}" }
    }
    template {
      metadata {
        labels = { name = "item-${count.index}" }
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
