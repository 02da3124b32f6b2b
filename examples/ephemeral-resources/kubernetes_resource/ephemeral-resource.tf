# Needs Terraform 1.11 or OpenTofu 1.11.
ephemeral "kubernetes_resource" "web" {
  api_version = "v1"
  kind        = "Service"

  metadata {
    name      = "web"
    namespace = "shop"
  }
}

resource "kubernetes_secret_v1" "probe_target" {
  metadata {
    name      = "probe-target"
    namespace = "platform"
  }

  data_wo          = { url = "http://${ephemeral.kubernetes_resource.web.object.spec.clusterIP}" }
  data_wo_revision = 1
}
