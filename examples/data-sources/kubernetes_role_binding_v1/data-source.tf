data "kubernetes_role_binding_v1" "deployer" {
  metadata {
    name      = "deployer"
    namespace = "shop"
  }
}

output "role" {
  value = data.kubernetes_role_binding_v1.deployer.role_ref[0].name
}
