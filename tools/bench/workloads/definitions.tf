resource "kubernetes_manifest" "definition" {
  for_each = fileset("input/${var.revision}/setup", "*.yaml")
  manifest = yamldecode(file("input/${var.revision}/setup/${each.key}"))
}
