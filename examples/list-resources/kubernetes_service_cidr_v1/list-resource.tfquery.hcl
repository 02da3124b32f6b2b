# Needs Terraform 1.14.
# Needs Kubernetes 1.33.
list "kubernetes_service_cidr_v1" "all" {
  provider = kubernetes
}
