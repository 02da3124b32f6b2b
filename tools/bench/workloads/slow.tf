resource "kubernetes_namespace_v1" "space" {
  metadata {
    name   = "space-0"
    labels = { revision = var.revision }
  }
}

resource "kubernetes_deployment_v1" "slow" {
  for_each = local.names
  metadata {
    name      = each.key
    namespace = kubernetes_namespace_v1.space.id
    labels    = { revision = var.revision }
  }
  spec {
    selector {
      match_labels = { name = each.key }
    }
    template {
      metadata {
        labels = { name = each.key }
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
