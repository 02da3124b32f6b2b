package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestAManifestWaitsAndShowsItsObject(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		w.config(`
variable "token" {
  default   = "sensitive-canary"
  sensitive = true
}
resource "kubernetes_manifest" "app" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "app", namespace = var.namespace, annotations = { token = var.token } }
    spec = {
      replicas = 2
      selector = { matchLabels = { app = "a" } }
      template = {
        metadata = { labels = { app = "a" } }
        spec     = { containers = [{ name = "web", image = "web:1", env = [{ name = "TOKEN", value = var.token }] }] }
      }
    }
  }
  wait {
    rollout = true
    fields  = { "status.readyReplicas" = "^2$" }
    condition {
      type   = "Available"
      status = "True"
    }
  }
  timeouts { create = "2m" }
  computed_fields = ["metadata.labels"]
}
resource "kubernetes_manifest" "generated" {
  manifest = { apiVersion = "v1", kind = "ConfigMap", metadata = { generateName = "map-", namespace = var.namespace }, data = { token = var.token } }
}
resource "kubernetes_manifest" "large" {
  manifest = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "large", namespace = var.namespace }, data = { text = sensitive(file("large.txt")) } }
}
output "name" { value = kubernetes_manifest.generated.object.metadata.name }
output "ready" { value = kubernetes_manifest.app.object.status.readyReplicas }
output "limit" {
  value     = try(jsondecode(kubernetes_manifest.app.object.spec), kubernetes_manifest.app.object.spec).revisionHistoryLimit
  sensitive = true
}`)
		w.write("large.txt", strings.Repeat("0123456789", 30_000))
		output := w.apply()
		outputs := w.state().Outputs
		expectEqual(t, "ready and defaulted", []any{outputs["ready"], outputs["limit"]}, []any{int64(2), int64(10)})
		generated := c.ref("v1", "ConfigMap", outputs.Text("name"))

		w.SetVar("token", "another-canary")
		output += w.apply() + w.expectEmptyPlan() + w.run("show")
		expectEqual(t, "the same generated object", c.get(generated).Text("data", "token"), "another-canary")
		expectNone(t, output+w.destroy(), "-canary")
		c.expectGone(generated)
	})
}

func TestAManifestMayChangeItsAPIVersion(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		const config = `
resource "kubernetes_manifest" "scaler" {
  manifest = {
    apiVersion = %q
    kind       = "HorizontalPodAutoscaler"
    metadata   = { name = "scaler", namespace = var.namespace }
    spec       = { scaleTargetRef = { apiVersion = "apps/v1", kind = "Deployment", name = "none" }, %s }
  }
}`
		ref := c.ref("autoscaling/v2", "HorizontalPodAutoscaler", "scaler")
		w.config(fmt.Sprintf(config, "autoscaling/v1", "minReplicas = 2, maxReplicas = 3, targetCPUUtilizationPercentage = 50"))
		w.apply()
		uid := c.get(ref).UID()
		w.config(fmt.Sprintf(config, "autoscaling/v2",
			`maxReplicas = 4, metrics = [{ type = "Resource", resource = { name = "memory", target = { type = "Utilization", averageUtilization = 60 } } }]`))
		w.apply()
		w.expectEmptyPlan()
		live := c.get(ref)
		expectEqual(t, "the same object, changed", []any{live.UID(), live.Get("spec", "minReplicas"), live.Get("spec", "maxReplicas"), len(live.Items("spec", "metrics"))},
			[]any{uid, int64(1), int64(4), 1})
	})
}

func TestADefinitionsSchemaIsStoredOnce(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.config(`
resource "kubernetes_manifest" "definition" {
  manifest = {
    apiVersion = "apiextensions.k8s.io/v1"
    kind       = "CustomResourceDefinition"
    metadata   = { name = "notes.${var.namespace}.example.com" }
    spec = {
      group    = "${var.namespace}.example.com"
      scope    = "Namespaced"
      names    = { kind = "Note", plural = "notes" }
      versions = [for name in ["v1", "v2"] : {
        name   = name, served = true, storage = name == "v1"
        schema = { openAPIV3Schema = { type = "object", description = "The schema of ${name}" } }
      }]
    }
  }
}
locals { spec = kubernetes_manifest.definition.object.spec }
output "versions" {
  value     = try(jsondecode(local.spec), local.spec).versions[*].name
  sensitive = true
}`)
		w.apply()
		w.expectEmptyPlan()
		expectEqual(t, "versions", w.state().Outputs["versions"], any([]any{"v1", "v2"}))
		expectEqual(t, "copies of a schema", strings.Count(w.state().JSON, "The schema of v2"), 1)
		w.destroy()
	})
}
