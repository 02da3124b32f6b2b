data "kubernetes_ingress_class_v1" "traefik" {
  metadata {
    name = "traefik"
  }
}

output "controller" {
  value = data.kubernetes_ingress_class_v1.traefik.spec[0].controller
}
