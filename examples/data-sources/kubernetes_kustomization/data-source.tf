data "kubernetes_kustomization" "search" {
  path = "${path.module}/search"
}

output "object_ids" {
  value = data.kubernetes_kustomization.search.ids
}
