# Needs Terraform 1.14.
list "kubernetes_daemon_set_v1" "platform" {
  provider = kubernetes

  config {
    namespace = "platform"
  }
}
