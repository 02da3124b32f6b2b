resource "kubectl_manifest" "setup" {
  for_each          = fileset("input/${var.revision}/setup", "*.yaml")
  yaml_body         = file("input/${var.revision}/setup/${each.key}")
  server_side_apply = true
}

resource "kubectl_manifest" "rest" {
  for_each          = fileset("input/${var.revision}/rest", "*.yaml")
  yaml_body         = file("input/${var.revision}/rest/${each.key}")
  server_side_apply = true
  wait_for_rollout  = false
  depends_on        = [kubectl_manifest.setup]
}
