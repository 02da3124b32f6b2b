data "kubernetes_pod_v1" "status_page" {
  metadata {
    name      = "status-page"
    namespace = "shop"
  }
}

output "node" {
  value = data.kubernetes_pod_v1.status_page.spec[0].node_name
}
