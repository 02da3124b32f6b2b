data "kubernetes_priority_level_configuration_v1" "batch" {
  metadata {
    name = "batch"
  }
}

output "shares" {
  value = data.kubernetes_priority_level_configuration_v1.batch.spec[0].limited[0].nominal_concurrency_shares
}
