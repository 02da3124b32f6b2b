# Needs Terraform 1.11 or OpenTofu 1.11.
ephemeral "kubernetes_secret_v1" "database" {
  metadata {
    name      = "database"
    namespace = "shop"
  }
}

# A copy in another namespace. The password reaches neither the state nor a plan file.
resource "kubernetes_secret_v1" "shop_database" {
  metadata {
    name      = "shop-database"
    namespace = "platform"
  }

  data_wo          = { password = ephemeral.kubernetes_secret_v1.database.data["password"] }
  data_wo_revision = 1
}
