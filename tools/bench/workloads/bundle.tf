variable "wait" {
  description = "Pods run only in the workloads that measure waits."
  default     = false
}

resource "kubernetes_bundle" "all" {
  name  = "bench"
  paths = ["input/${var.revision}"]
  wait  = var.wait
}
