resource "kubernetes_pod_template_v1" "debug_shell" {
  metadata {
    name      = "debug-shell"
    namespace = "shop"
  }

  template {
    metadata {
      labels = { app = "debug-shell" }
    }
    spec {
      container {
        name    = "shell"
        image   = "busybox:1.37"
        command = ["sleep", "3600"]
      }
    }
  }
}
