# Needs Terraform 1.14.
locals {
  image = "example.com/shop:1.4.2"
}

action "kubernetes_run_job" "migrate" {
  config {
    manifest = {
      apiVersion = "batch/v1"
      kind       = "Job"
      metadata   = { name = "migrate", namespace = "shop" }
      spec = {
        template = {
          spec = {
            restartPolicy = "Never"
            containers    = [{ name = "migrate", image = local.image, command = ["shop", "migrate"] }]
          }
        }
      }
    }
  }
}

# Migrates once for each image. Let the deployment depend on this resource.
resource "terraform_data" "migrated" {
  input = local.image

  lifecycle {
    action_trigger {
      events  = [before_create, before_update]
      actions = [action.kubernetes_run_job.migrate]
    }
  }
}
