# Needs Terraform 1.14.
list "kubernetes_limit_range_v1" "team_a" {
  provider = kubernetes

  config {
    namespace = "team-a"
  }
}
