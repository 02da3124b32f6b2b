data "kubernetes_stateful_set_v1" "queue" {
  metadata {
    name      = "queue"
    namespace = "shop"
  }
}

output "ready_replicas" {
  value = data.kubernetes_stateful_set_v1.queue.status[0].ready_replicas
}
