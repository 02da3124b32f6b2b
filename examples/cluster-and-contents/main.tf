# A cluster and everything in it, in one apply. The provider's host and
# certificates are unknown at plan time, because the cluster does not exist yet.
# `make demo` runs this example.

terraform {
  required_providers {
    kubernetes = { source = "hawser.local/hawser/kubernetes" }
  }
}

# Stands for a cloud's cluster resource: it starts a control plane on this machine.
resource "terraform_data" "cluster" {
  input = var.cluster_command

  provisioner "local-exec" {
    command = "${self.input} up .clusters/${self.id}"
  }

  provisioner "local-exec" {
    when    = destroy
    command = "${self.input} down .clusters/${self.id}"
  }
}

locals {
  cluster_dir = ".clusters/${terraform_data.cluster.id}"
}

provider "kubernetes" {
  host                   = file("${local.cluster_dir}/host")
  cluster_ca_certificate = file("${local.cluster_dir}/ca.crt")
  client_certificate     = file("${local.cluster_dir}/admin.crt")
  client_key             = sensitive(file("${local.cluster_dir}/admin.key"))
}

output "cluster_dir" {
  description = "Holds the cluster's kubeconfig and logs."
  value       = abspath(local.cluster_dir)
}
