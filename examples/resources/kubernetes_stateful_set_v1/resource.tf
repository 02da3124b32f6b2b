resource "kubernetes_stateful_set_v1" "queue" {
  metadata {
    name      = "queue"
    namespace = "shop"
  }

  spec {
    service_name = "queue"
    replicas     = 1

    selector {
      match_labels = { app = "queue" }
    }

    template {
      metadata {
        labels = { app = "queue" }
      }
      spec {
        container {
          name  = "rabbitmq"
          image = "rabbitmq:4.0"
          volume_mount {
            name       = "data"
            mount_path = "/var/lib/rabbitmq"
          }
        }
      }
    }

    volume_claim_template {
      metadata {
        name = "data"
      }
      spec {
        access_modes       = ["ReadWriteOnce"]
        storage_class_name = "standard"
        resources {
          requests = { storage = "10Gi" }
        }
      }
    }
  }
}
