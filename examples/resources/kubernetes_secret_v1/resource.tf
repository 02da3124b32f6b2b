variable "password" {
  type      = string
  sensitive = true
}

resource "kubernetes_secret_v1" "database" {
  metadata {
    name      = "database"
    namespace = "shop"
  }

  data = {
    username = "shop_app"
    password = var.password
  }
}
