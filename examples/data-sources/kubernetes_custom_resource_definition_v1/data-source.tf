data "kubernetes_custom_resource_definition_v1" "backups" {
  metadata {
    name = "backups.example.com"
  }
}

output "versions" {
  value = data.kubernetes_custom_resource_definition_v1.backups.spec[0].version[*].name
}
