data "kubernetes_pod_disruption_budget_v1" "web" {
  metadata {
    name      = "web"
    namespace = "shop"
  }
}

output "max_unavailable" {
  value = data.kubernetes_pod_disruption_budget_v1.web.spec[0].max_unavailable
}
