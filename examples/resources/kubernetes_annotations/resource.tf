resource "kubernetes_annotations" "coredns" {
  api_version = "apps/v1"
  kind        = "Deployment"

  metadata {
    name      = "coredns"
    namespace = "kube-system"
  }

  template_annotations = {
    "prometheus.io/scrape" = "true"
    "prometheus.io/port"   = "9153"
  }
}
