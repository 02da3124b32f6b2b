data "kubernetes_pod_template_v1" "debug_shell" {
  metadata {
    name      = "debug-shell"
    namespace = "shop"
  }
}

output "image" {
  value = data.kubernetes_pod_template_v1.debug_shell.template[0].spec[0].container[0].image
}
