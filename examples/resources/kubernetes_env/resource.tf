resource "kubernetes_env" "prefix_delegation" {
  api_version = "apps/v1"
  kind        = "DaemonSet"
  container   = "aws-node"

  metadata {
    name      = "aws-node"
    namespace = "kube-system"
  }

  env {
    name  = "ENABLE_PREFIX_DELEGATION"
    value = "true"
  }

  # The add-on has set this variable already.
  force = true
}
