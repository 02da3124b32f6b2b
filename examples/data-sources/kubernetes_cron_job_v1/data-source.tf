data "kubernetes_cron_job_v1" "report" {
  metadata {
    name      = "report"
    namespace = "shop"
  }
}

output "schedule" {
  value = data.kubernetes_cron_job_v1.report.spec[0].schedule
}
