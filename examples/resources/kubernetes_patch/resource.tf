# The cluster came with this class as its default. A destroy makes it so again.
resource "kubernetes_patch" "not_default" {
  manifest = {
    apiVersion = "storage.k8s.io/v1"
    kind       = "StorageClass"
    metadata = {
      name        = "gp2"
      annotations = { "storageclass.kubernetes.io/is-default-class" = "false" }
    }
  }
}
