data "kubernetes_network_policy_v1" "database" {
  metadata {
    name      = "database"
    namespace = "shop"
  }
}

output "policy_types" {
  value = data.kubernetes_network_policy_v1.database.spec[0].policy_types
}
