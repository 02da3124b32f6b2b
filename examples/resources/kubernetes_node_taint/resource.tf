resource "kubernetes_node_taint" "gpu" {
  metadata {
    name = "gpu-1"
  }

  taint {
    key    = "example.com/gpu"
    value  = "true"
    effect = "NoSchedule"
  }
}
