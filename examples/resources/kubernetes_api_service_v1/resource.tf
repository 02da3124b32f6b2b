resource "kubernetes_api_service_v1" "metrics" {
  metadata {
    name        = "v1beta1.metrics.k8s.io"
    annotations = { "cert-manager.io/inject-ca-from" = "platform/metrics-server" }
  }

  spec {
    group                  = "metrics.k8s.io"
    version                = "v1beta1"
    group_priority_minimum = 100
    version_priority       = 100

    service {
      namespace = "platform"
      name      = "metrics-server"
    }
  }
}
