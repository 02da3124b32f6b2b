resource "kubernetes_csi_driver_v1" "nfs" {
  metadata {
    name = "nfs.csi.k8s.io"
  }

  spec {
    attach_required        = false
    fs_group_policy        = "File"
    volume_lifecycle_modes = ["Persistent"]
  }
}
