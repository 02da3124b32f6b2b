data "kubernetes_resource_quota_v1" "compute" {
  metadata {
    name      = "compute"
    namespace = "team-a"
  }
}

output "pod_limit" {
  value = data.kubernetes_resource_quota_v1.compute.spec[0].hard["pods"]
}
