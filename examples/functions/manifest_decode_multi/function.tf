locals {
  accounts = provider::kubernetes::manifest_decode_multi(<<-YAML
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: importer, namespace: shop}
    ---
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: exporter, namespace: shop}
  YAML
  )
}

resource "kubernetes_manifest" "accounts" {
  for_each = { for account in local.accounts : account.metadata.name => account }
  manifest = each.value
}
