data "kubernetes_csi_driver_v1" "nfs" {
  metadata {
    name = "nfs.csi.k8s.io"
  }
}

output "attach_required" {
  value = data.kubernetes_csi_driver_v1.nfs.spec[0].attach_required
}
