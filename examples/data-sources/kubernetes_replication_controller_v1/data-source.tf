data "kubernetes_replication_controller_v1" "legacy" {
  metadata {
    name      = "legacy"
    namespace = "shop"
  }
}

output "ready_replicas" {
  value = data.kubernetes_replication_controller_v1.legacy.status[0].ready_replicas
}
