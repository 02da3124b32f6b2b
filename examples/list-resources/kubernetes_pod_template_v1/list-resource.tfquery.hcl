# Needs Terraform 1.14.
list "kubernetes_pod_template_v1" "shop" {
  provider = kubernetes

  config {
    namespace = "shop"
  }
}
