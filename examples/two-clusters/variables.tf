variable "namespace" {
  description = "A namespace that exists."
  type        = string
  default     = "default"
}

variable "kubeconfig_path" {
  type    = string
  default = "~/.kube/config"
}

variable "staging_context" {
  type = string
}

variable "production_host" {
  type = string
}

variable "production_ca_certificate" {
  description = "In PEM, like the client certificate and its key."
  type        = string
}

variable "production_client_certificate" {
  type = string
}

variable "production_client_key" {
  type      = string
  sensitive = true
}

variable "production_token" {
  type      = string
  sensitive = true
}
