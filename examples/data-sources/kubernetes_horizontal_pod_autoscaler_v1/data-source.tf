data "kubernetes_horizontal_pod_autoscaler_v1" "search" {
  metadata {
    name      = "search"
    namespace = "shop"
  }
}

output "max_replicas" {
  value = data.kubernetes_horizontal_pod_autoscaler_v1.search.spec[0].max_replicas
}
