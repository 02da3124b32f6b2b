resource "kubernetes_namespace_v1" "space" {
  metadata {
    name   = "space-0"
    labels = { revision = var.revision }
  }
}

resource "kubernetes_deployment_v1" "slow" {
  count = var.size
  metadata {
    name      = "item-${count.index}"
    namespace = kubernetes_namespace_v1.space.id
    labels    = { revision = var.revision }
  }
  spec {
    selector {
      match_labels = { name = "item-${count.index}" }
    }
    template {
      metadata {
        labels = { name = "item-${count.index}" }
      }
      spec {
        container {
          name  = "server"
          image = "test.invalid/slow"
        }
      }
    }
  }
}
