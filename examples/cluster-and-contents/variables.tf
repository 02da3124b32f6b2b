variable "cluster_command" {
  description = "The shell command that starts and stops a control plane."
  type        = string
  default     = "go run hawser.local/hawser/tools/cluster"
}
