# Needs Terraform 1.14.
list "kubernetes_cluster_role_v1" "all" {
  provider = kubernetes
}
