data "kubernetes_secret_v1" "database" {
  metadata {
    name      = "database"
    namespace = "shop"
  }
}

output "password" {
  value     = data.kubernetes_secret_v1.database.data["password"]
  sensitive = true
}
