data "kubernetes_endpoints_v1" "legacy_database" {
  metadata {
    name      = "legacy-database"
    namespace = "shop"
  }
}

output "addresses" {
  value = data.kubernetes_endpoints_v1.legacy_database.subset[*].address
}
