# A deployment and a custom resource for each name.
locals {
  objects = concat(
    [for name in local.names : {
      apiVersion = "apps/v1"
      kind       = "Deployment"
      metadata   = { name = name, namespace = local.namespace }
      spec = {
        replicas = 0
        selector = { matchLabels = { name = name } }
        template = {
          metadata = { labels = { name = name } }
          spec = {
            containers = [{
              name  = "server"
              image = "server:${var.revision}"
              env   = [for key, value in local.settings : { name = key, value = value }]
              ports = [{ containerPort = 3000, protocol = "TCP" }]
            }]
          }
        }
      }
    }],
    [for name in local.names : {
      apiVersion = "bench.example.com/v1"
      kind       = "Scraper"
      metadata   = { name = name, namespace = local.namespace }
      spec = {
        selector = { matchLabels = { name = name } }
        targets  = [{ port = "metrics", interval = "${var.revision}m" }]
      }
    }],
  )
}
