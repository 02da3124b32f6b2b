resource "kubernetes_resource_quota_v1" "compute" {
  metadata {
    name      = "compute"
    namespace = "team-a"
  }

  spec {
    hard = {
      pods              = 50
      "requests.cpu"    = "20"
      "requests.memory" = "64Gi"
    }
  }
}
