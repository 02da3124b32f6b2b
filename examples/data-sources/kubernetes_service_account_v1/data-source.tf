data "kubernetes_service_account_v1" "deployer" {
  metadata {
    name      = "deployer"
    namespace = "shop"
  }
}

output "role_arn" {
  value = data.kubernetes_service_account_v1.deployer.metadata[0].annotations["eks.amazonaws.com/role-arn"]
}
