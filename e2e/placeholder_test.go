package e2e

import (
	"testing"

	"hawser.local/hawser/internal/object"
)

// A drifted value under ignore_changes reaches the plan as the state's placeholder.
func TestPlaceholderIsNeverWritten(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		const first, second, rotated = "Zmlyc3Q=", "c2Vjb25k", "cm90YXRlZA=="
		c := w.cluster
		patched, whole := c.put(`{apiVersion: v1, kind: Secret, metadata: {name: patched}}`).Ref(), c.ref("v1", "Secret", "whole")
		w.lateConnection(c.gateway())
		w.config(`
variable "value" { default = "first" }

resource "kubernetes_secret_v1_data" "patched" {
  metadata {
    name      = "patched"
    namespace = var.namespace
  }
  data = { password = "initial", other = var.value }
  lifecycle { ignore_changes = [data["password"]] }
}

resource "kubernetes_manifest" "whole" {
  manifest = {
    apiVersion = "v1"
    kind       = "Secret"
    metadata   = { name = "whole", namespace = var.namespace }
    stringData = { password = "initial", other = var.value }
  }
  lifecycle { ignore_changes = [manifest.stringData.password] }
}`)
		w.apply()
		for _, ref := range []object.Ref{patched, whole} {
			rotation := c.as("kubectl-edit").patch(ref, `{data: {password: `+rotated+`}}`)
			expectEqual(t, "before", rotation.Text("data", "other"), first)
		}
		w.SetVar("value", "second")
		w.apply()
		for _, ref := range []object.Ref{patched, whole} {
			expectEqual(t, ref.Name, c.get(ref).Map("data"), object.Object{"password": rotated, "other": second})
		}
		w.expectEmptyPlan()

		// As in a run that replaces the cluster, an update finds the object missing.
		c.remove(whole)
		expectContains(t, w.applyFails("-replace=terraform_data.host"), "Cannot make Secret", `["password"]`)
		c.expectGone(whole)
		w.apply("-replace=kubernetes_manifest.whole")
		expectEqual(t, "the configured password", c.get(whole).Text("data", "password"), "aW5pdGlhbA==")
	})
}
