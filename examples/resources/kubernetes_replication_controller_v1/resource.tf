resource "kubernetes_replication_controller_v1" "legacy" {
  metadata {
    name      = "legacy"
    namespace = "shop"
  }

  spec {
    replicas = 2
    selector = { app = "legacy" }

    template {
      metadata {
        labels = { app = "legacy" }
      }
      spec {
        container {
          name  = "nginx"
          image = "nginx:1.27"
        }
      }
    }
  }
}
