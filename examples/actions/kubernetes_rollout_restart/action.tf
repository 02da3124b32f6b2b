# Needs Terraform 1.14.
action "kubernetes_rollout_restart" "web" {
  config {
    kind      = "Deployment"
    namespace = "shop"
    name      = "web"
  }
}

# The pods read these settings only when they start.
resource "kubernetes_config_map_v1" "features" {
  metadata {
    name      = "features"
    namespace = "shop"
  }

  data = { CHECKOUT = "on" }

  lifecycle {
    action_trigger {
      events  = [after_create, after_update]
      actions = [action.kubernetes_rollout_restart.web]
    }
  }
}
