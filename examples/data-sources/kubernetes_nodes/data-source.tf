data "kubernetes_nodes" "linux" {
  metadata {
    labels = { "kubernetes.io/os" = "linux" }
  }
}

output "node_names" {
  value = [for node in data.kubernetes_nodes.linux.nodes : node.metadata[0].name]
}
