resource "kubernetes_ingress_v1" "web" {
  metadata {
    name      = "web"
    namespace = "shop"
  }

  spec {
    ingress_class_name = "traefik"

    tls {
      hosts       = ["shop.example.com"]
      secret_name = "shop-tls"
    }

    rule {
      host = "shop.example.com"
      http {
        path {
          path      = "/"
          path_type = "Prefix"
          backend {
            service {
              name = "web"
              port {
                name = "http"
              }
            }
          }
        }
      }
    }
  }
}
