variable "namespace" {
  description = "A namespace that exists."
  type        = string
  default     = "default"
}

variable "kubeconfig_path" {
  type    = string
  default = "~/.kube/config"
}

variable "group" {
  description = "The API group of the new kind."
  type        = string
  default     = "example.com"
}
