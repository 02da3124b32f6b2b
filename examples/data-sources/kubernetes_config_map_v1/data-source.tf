data "kubernetes_config_map_v1" "web" {
  metadata {
    name      = "web"
    namespace = "shop"
  }
}

output "log_level" {
  value = data.kubernetes_config_map_v1.web.data["LOG_LEVEL"]
}
