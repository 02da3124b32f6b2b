resource "kubernetes_manifest" "object" {
  for_each = local.objects
  manifest = each.value
}
