variable "namespace" {
  description = "The namespace to create."
  type        = string
  default     = "shop"
}

variable "host" {
  type = string
}

variable "ca_certificate" {
  description = "In PEM."
  type        = string
}

variable "token_file" {
  description = "A file that holds a bearer token, for login.sh."
  type        = string
}
