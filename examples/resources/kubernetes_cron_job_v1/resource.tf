resource "kubernetes_cron_job_v1" "report" {
  metadata {
    name      = "report"
    namespace = "shop"
  }

  spec {
    schedule           = "0 3 * * *"
    timezone           = "Etc/UTC"
    concurrency_policy = "Forbid"

    job_template {
      spec {
        template {
          spec {
            restart_policy = "OnFailure"
            container {
              name    = "report"
              image   = "example.com/shop:1.4.2"
              command = ["shop", "report"]
            }
          }
        }
      }
    }
  }
}
