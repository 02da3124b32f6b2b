# Needs Kubernetes 1.34.
data "kubernetes_resource_claim_template_v1" "one_gpu" {
  metadata {
    name      = "one-gpu"
    namespace = "shop"
  }
}

output "requests" {
  value = data.kubernetes_resource_claim_template_v1.one_gpu.spec[0].spec[0].devices[0].request[*].name
}
