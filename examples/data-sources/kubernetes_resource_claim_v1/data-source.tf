# Needs Kubernetes 1.34.
data "kubernetes_resource_claim_v1" "shared_gpu" {
  metadata {
    name      = "shared-gpu"
    namespace = "shop"
  }
}

output "requests" {
  value = data.kubernetes_resource_claim_v1.shared_gpu.spec[0].devices[0].request[*].name
}
