resource "kubectl_manifest" "object" {
  count            = length(local.objects)
  yaml_body        = yamlencode(local.objects[count.index])
  wait_for_rollout = false
}
