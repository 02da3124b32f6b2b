# Needs Terraform 1.14.
list "kubernetes_api_service_v1" "all" {
  provider = kubernetes
}
