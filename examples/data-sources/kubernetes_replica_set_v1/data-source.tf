data "kubernetes_replica_set_v1" "cache" {
  metadata {
    name      = "cache"
    namespace = "shop"
  }
}

output "ready_replicas" {
  value = data.kubernetes_replica_set_v1.cache.status[0].ready_replicas
}
