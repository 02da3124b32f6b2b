data "kubernetes_horizontal_pod_autoscaler_v2" "checkout" {
  metadata {
    name      = "checkout"
    namespace = "shop"
  }
}

output "max_replicas" {
  value = data.kubernetes_horizontal_pod_autoscaler_v2.checkout.spec[0].max_replicas
}
