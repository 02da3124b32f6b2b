# A web app, deployed through an exec login: the provider runs a program to get
# its token. The service takes its selector from the deployment, and the apply
# ends when the pods are ready and the load balancer has an address.

terraform {
  required_providers {
    kubernetes = { source = "hawser.local/hawser/kubernetes" }
  }
}

provider "kubernetes" {
  host                   = var.host
  cluster_ca_certificate = var.ca_certificate

  exec {
    api_version = "client.authentication.k8s.io/v1"
    command     = "sh"
    args        = ["${path.module}/login.sh"]
    env         = { TOKEN_FILE = var.token_file }
  }
}

resource "kubernetes_namespace_v1" "shop" {
  metadata {
    name = var.namespace
  }
}

resource "kubernetes_pod_v1" "status_page" {
  metadata {
    name      = "status-page"
    namespace = kubernetes_namespace_v1.shop.metadata[0].name
  }
  spec {
    container {
      name  = "nginx"
      image = "nginx:1.27"
      liveness_probe {
        http_get {
          path = "/"
          port = 80
        }
        initial_delay_seconds = 3
        period_seconds        = 5
      }
    }
  }
}

resource "kubernetes_deployment_v1" "web" {
  metadata {
    name      = "web"
    namespace = kubernetes_namespace_v1.shop.metadata[0].name
  }
  spec {
    replicas = 2
    selector {
      match_labels = { tier = "frontend" }
    }
    template {
      metadata {
        labels = { tier = "frontend" }
      }
      spec {
        container {
          name  = "nginx"
          image = "nginx:1.27"
          resources {
            limits   = { cpu = "0.5", memory = "512Mi" }
            requests = { cpu = "250m", memory = "50Mi" }
          }
        }
      }
    }
  }
}

resource "kubernetes_service_v1" "web" {
  metadata {
    name      = "web"
    namespace = kubernetes_namespace_v1.shop.metadata[0].name
  }
  spec {
    type     = "LoadBalancer"
    selector = { tier = kubernetes_deployment_v1.web.spec.0.template.0.metadata.0.labels.tier }
    port {
      port        = 80
      target_port = 80
    }
  }
}

output "address" {
  value = kubernetes_service_v1.web.status[0].load_balancer[0].ingress[0].ip
}
