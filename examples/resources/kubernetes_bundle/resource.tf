resource "kubernetes_bundle" "mailer" {
  name      = "mailer"
  namespace = "shop"
  paths     = ["${path.module}/manifests"]
}
