resource "kubernetes_job_v1" "seed" {
  metadata {
    name      = "seed"
    namespace = "shop"
  }

  spec {
    backoff_limit = 2

    template {
      spec {
        restart_policy = "Never"
        container {
          name    = "seed"
          image   = "example.com/shop:1.4.2"
          command = ["shop", "seed"]
        }
      }
    }
  }

  timeouts {
    create = "10m"
  }
}
