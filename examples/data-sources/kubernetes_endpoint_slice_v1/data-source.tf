data "kubernetes_endpoint_slice_v1" "warehouse" {
  metadata {
    name      = "warehouse-1"
    namespace = "shop"
  }
}

output "addresses" {
  value = data.kubernetes_endpoint_slice_v1.warehouse.endpoint[0].addresses
}
