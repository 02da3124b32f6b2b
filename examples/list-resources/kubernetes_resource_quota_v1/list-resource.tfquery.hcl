# Needs Terraform 1.14.
list "kubernetes_resource_quota_v1" "team_a" {
  provider = kubernetes

  config {
    namespace = "team-a"
  }
}
