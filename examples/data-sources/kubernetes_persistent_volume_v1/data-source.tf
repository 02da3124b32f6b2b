data "kubernetes_persistent_volume_v1" "media" {
  metadata {
    name = "media"
  }
}

output "size" {
  value = data.kubernetes_persistent_volume_v1.media.spec[0].capacity["storage"]
}
