resource "kubernetes_manifest" "object" {
  count    = length(local.objects)
  manifest = local.objects[count.index]
}
