data "kubernetes_resources" "web_pods" {
  api_version    = "v1"
  kind           = "Pod"
  namespace      = "shop"
  label_selector = "app=web"
}

output "pod_names" {
  value = [for pod in data.kubernetes_resources.web_pods.objects : pod.metadata.name]
}
