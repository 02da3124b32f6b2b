# Two clusters in one configuration, through provider aliases, with three ways
# to log in: a kubeconfig context, a client certificate and a token.

terraform {
  required_providers {
    kubernetes = { source = "hawser.local/hawser/kubernetes" }
  }
}

provider "kubernetes" {
  alias          = "staging"
  config_path    = var.kubeconfig_path
  config_context = var.staging_context
}

provider "kubernetes" {
  alias                  = "production"
  host                   = var.production_host
  cluster_ca_certificate = var.production_ca_certificate
  client_certificate     = var.production_client_certificate
  client_key             = var.production_client_key
}

provider "kubernetes" {
  alias                  = "production_deployer"
  host                   = var.production_host
  cluster_ca_certificate = var.production_ca_certificate
  token                  = var.production_token
}

resource "kubernetes_config_map_v1" "staging" {
  provider = kubernetes.staging
  metadata {
    name      = "environment"
    namespace = var.namespace
  }
  data = { name = "staging" }
}

resource "kubernetes_config_map_v1" "production" {
  provider = kubernetes.production
  metadata {
    name      = "environment"
    namespace = var.namespace
  }
  data = { name = "production" }
}

resource "kubernetes_config_map_v1" "release" {
  provider = kubernetes.production_deployer
  metadata {
    name      = "release"
    namespace = var.namespace
  }
  data = { version = "1.4.2" }
}
