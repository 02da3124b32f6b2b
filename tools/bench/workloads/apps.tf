# Deployments have no replicas and are not waited for, so that the time is the
# provider's and not the cluster's.

resource "kubernetes_config_map_v1" "config" {
  count = var.size
  metadata {
    name      = "item-${count.index}"
    namespace = local.namespace
  }
  data = { mode = "production", revision = var.revision }
}

resource "kubernetes_deployment_v1" "server" {
  count            = var.size
  wait_for_rollout = false
  metadata {
    name      = "item-${count.index}"
    namespace = local.namespace
    labels    = { name = "item-${count.index}", revision = var.revision }
  }
  spec {
    replicas = 0
    selector {
      match_labels = { name = "item-${count.index}" }
    }
    template {
      metadata {
        labels = { name = "item-${count.index}" }
      }
      spec {
        volume {
          name = "config"
          config_map {
            name = "item-${count.index}"
          }
        }
        container {
          name  = "server"
          image = "server:${var.revision}"
          port {
            container_port = 3000
          }
          liveness_probe {
            http_get {
              path = "/healthz"
              port = 3000
            }
          }
          resources {
            requests = { cpu = "100m", memory = "64Mi" }
            limits   = { cpu = "2", memory = "512Mi" }
          }
          volume_mount {
            name       = "config"
            mount_path = "/config"
          }
          dynamic "env" {
            for_each = local.settings
            content {
              name  = env.key
              value = env.value
            }
          }
        }
      }
    }
  }
}

resource "kubernetes_service_v1" "server" {
  count = var.size
  metadata {
    name      = "item-${count.index}"
    namespace = local.namespace
    labels    = { revision = var.revision }
  }
  spec {
    selector = { name = "item-${count.index}" }
    port {
      port        = 443
      target_port = 3000
    }
  }
}
