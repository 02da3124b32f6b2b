# Needs Kubernetes 1.30.
resource "kubernetes_validating_admission_policy_v1" "minimum_replicas" {
  metadata = {
    name = "minimum-replicas"
  }

  spec = {
    failure_policy = "Fail"
    match_constraints = {
      resource_rules = [{
        operations   = ["CREATE", "UPDATE"]
        api_groups   = ["apps"]
        api_versions = ["v1"]
        resources    = ["deployments"]
      }]
    }
    validations = [{
      expression = "object.spec.replicas >= 2"
      message    = "A deployment needs at least two replicas."
    }]
  }
}
