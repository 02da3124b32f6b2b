# Needs Terraform 1.14.
# Needs Kubernetes 1.30.
list "kubernetes_validating_admission_policy_v1" "all" {
  provider = kubernetes
}
