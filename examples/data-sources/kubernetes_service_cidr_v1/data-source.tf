# Needs Kubernetes 1.33.
data "kubernetes_service_cidr_v1" "extra" {
  metadata {
    name = "extra"
  }
}

output "cidrs" {
  value = data.kubernetes_service_cidr_v1.extra.spec[0].cidrs
}
