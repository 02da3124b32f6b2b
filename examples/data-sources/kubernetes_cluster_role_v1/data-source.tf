data "kubernetes_cluster_role_v1" "node_reader" {
  metadata {
    name = "node-reader"
  }
}

output "verbs" {
  value = data.kubernetes_cluster_role_v1.node_reader.rule[0].verbs
}
