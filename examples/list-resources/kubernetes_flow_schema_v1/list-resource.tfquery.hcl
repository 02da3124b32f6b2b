# Needs Terraform 1.14.
list "kubernetes_flow_schema_v1" "all" {
  provider = kubernetes
}
