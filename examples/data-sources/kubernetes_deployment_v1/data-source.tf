data "kubernetes_deployment_v1" "web" {
  metadata {
    name      = "web"
    namespace = "shop"
  }
}

output "image" {
  value = data.kubernetes_deployment_v1.web.spec[0].template[0].spec[0].container[0].image
}
