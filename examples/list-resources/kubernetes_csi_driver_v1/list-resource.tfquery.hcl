# Needs Terraform 1.14.
list "kubernetes_csi_driver_v1" "all" {
  provider = kubernetes
}
