data "kubernetes_cluster_role_binding_v1" "auditors" {
  metadata {
    name = "auditors"
  }
}

output "subjects" {
  value = data.kubernetes_cluster_role_binding_v1.auditors.subject[*].name
}
