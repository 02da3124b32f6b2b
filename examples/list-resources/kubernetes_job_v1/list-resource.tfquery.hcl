# Needs Terraform 1.14.
list "kubernetes_job_v1" "shop" {
  provider = kubernetes

  config {
    namespace = "shop"
  }
}
