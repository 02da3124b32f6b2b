# No contender waits for pods, which never run here.
resource "kubernetes_bundle" "all" {
  name  = "bench"
  paths = ["input/${var.revision}"]
  wait  = false
}
