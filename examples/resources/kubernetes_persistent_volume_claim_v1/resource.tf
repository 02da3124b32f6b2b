resource "kubernetes_persistent_volume_claim_v1" "uploads" {
  metadata {
    name      = "uploads"
    namespace = "shop"
  }

  spec {
    access_modes       = ["ReadWriteOnce"]
    storage_class_name = "fast"
    resources {
      requests = { storage = "20Gi" }
    }
  }

  # This class makes a volume only once a pod uses the claim.
  wait_until_bound = false
}
