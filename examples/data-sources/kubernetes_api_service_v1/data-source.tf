data "kubernetes_api_service_v1" "metrics" {
  metadata {
    name = "v1beta1.metrics.k8s.io"
  }
}

output "service" {
  value = data.kubernetes_api_service_v1.metrics.spec[0].service[0].name
}
