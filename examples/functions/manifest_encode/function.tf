output "namespace_yaml" {
  value = provider::kubernetes::manifest_encode({
    apiVersion = "v1"
    kind       = "Namespace"
    metadata   = { name = "shop" }
  })
}
