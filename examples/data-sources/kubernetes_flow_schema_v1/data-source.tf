data "kubernetes_flow_schema_v1" "batch_jobs" {
  metadata {
    name = "batch-jobs"
  }
}

output "priority_level" {
  value = data.kubernetes_flow_schema_v1.batch_jobs.spec[0].priority_level_configuration[0].name
}
