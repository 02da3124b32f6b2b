# Needs Terraform 1.14.
list "kubernetes_horizontal_pod_autoscaler_v1" "shop" {
  provider = kubernetes

  config {
    namespace = "shop"
  }
}
