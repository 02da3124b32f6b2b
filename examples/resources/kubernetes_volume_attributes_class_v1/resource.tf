# Needs Kubernetes 1.34.
resource "kubernetes_volume_attributes_class_v1" "high_iops" {
  metadata {
    name = "high-iops"
  }

  driver_name = "ebs.csi.aws.com"
  parameters  = { iops = "10000", throughput = "500" }
}
