resource "kubectl_manifest" "object" {
  for_each         = local.objects
  yaml_body        = yamlencode(each.value)
  wait_for_rollout = false
}
