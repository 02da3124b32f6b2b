data "kubernetes_job_v1" "seed" {
  metadata {
    name      = "seed"
    namespace = "shop"
  }
}

output "succeeded" {
  value = data.kubernetes_job_v1.seed.status[0].succeeded
}
