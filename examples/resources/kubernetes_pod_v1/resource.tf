resource "kubernetes_pod_v1" "status_page" {
  metadata {
    name      = "status-page"
    namespace = "shop"
  }

  spec {
    container {
      name  = "nginx"
      image = "nginx:1.27"

      liveness_probe {
        http_get {
          path = "/"
          port = 80
        }
        period_seconds = 10
      }
    }
  }
}
