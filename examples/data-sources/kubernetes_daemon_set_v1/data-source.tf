data "kubernetes_daemon_set_v1" "log_agent" {
  metadata {
    name      = "log-agent"
    namespace = "platform"
  }
}

output "ready_nodes" {
  value = data.kubernetes_daemon_set_v1.log_agent.status[0].number_ready
}
