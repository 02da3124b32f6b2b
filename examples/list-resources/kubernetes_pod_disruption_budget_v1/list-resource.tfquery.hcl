# Needs Terraform 1.14.
list "kubernetes_pod_disruption_budget_v1" "shop" {
  provider = kubernetes

  config {
    namespace = "shop"
  }
}
