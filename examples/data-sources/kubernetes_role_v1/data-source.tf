data "kubernetes_role_v1" "deployer" {
  metadata {
    name      = "deployer"
    namespace = "shop"
  }
}

output "verbs" {
  value = data.kubernetes_role_v1.deployer.rule[0].verbs
}
