resource "kubernetes_flow_schema_v1" "batch_jobs" {
  metadata {
    name = "batch-jobs"
  }

  spec {
    matching_precedence = 8000

    priority_level_configuration {
      name = "workload-low"
    }

    rule {
      subject {
        kind = "ServiceAccount"
        service_account {
          namespace = "batch"
          name      = "*"
        }
      }
      resource_rule {
        verbs      = ["list"]
        api_groups = ["*"]
        resources  = ["*"]
        namespaces = ["*"]
      }
    }
  }
}
