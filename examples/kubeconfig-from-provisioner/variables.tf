variable "namespace" {
  description = "A namespace that exists."
  type        = string
  default     = "default"
}

variable "kubeconfig" {
  description = "The text of a kubeconfig. It stands for a cluster resource's output."
  type        = string
  sensitive   = true
}
