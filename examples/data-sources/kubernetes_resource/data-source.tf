data "kubernetes_resource" "web" {
  api_version = "apps/v1"
  kind        = "Deployment"

  metadata {
    name      = "web"
    namespace = "shop"
  }

  wait {
    condition {
      type = "Available"
    }
  }
}

output "ready_replicas" {
  value = data.kubernetes_resource.web.object.status.readyReplicas
}
