resource "kubernetes_manifest" "settings" {
  manifest = provider::kubernetes::manifest_decode(<<-YAML
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings
      namespace: shop
    data:
      currency: EUR
  YAML
  )
}
