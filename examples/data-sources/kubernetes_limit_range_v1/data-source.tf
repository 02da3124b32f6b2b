data "kubernetes_limit_range_v1" "defaults" {
  metadata {
    name      = "defaults"
    namespace = "team-a"
  }
}

output "default_limits" {
  value = data.kubernetes_limit_range_v1.defaults.spec[0].limit[0].default
}
