resource "kubernetes_daemon_set_v1" "log_agent" {
  metadata {
    name      = "log-agent"
    namespace = "platform"
  }

  spec {
    selector {
      match_labels = { app = "log-agent" }
    }

    template {
      metadata {
        labels = { app = "log-agent" }
      }
      spec {
        node_selector = { "kubernetes.io/os" = "linux" }

        container {
          name  = "agent"
          image = "fluent/fluent-bit:3.2"
          volume_mount {
            name       = "logs"
            mount_path = "/var/log"
            read_only  = true
          }
        }

        volume {
          name = "logs"
          host_path {
            path = "/var/log"
          }
        }
      }
    }
  }
}
