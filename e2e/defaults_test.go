package e2e

import (
	"fmt"
	"testing"

	"hawser.local/hawser/internal/object"
)

func TestDefaultLabelsAndAnnotations(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		configure := func(defaults string) { w.provider(fmt.Sprintf("config_path = %q\n%s", c.Kubeconfig, defaults)) }
		settings := c.ref("v1", "ConfigMap", "settings")
		all := map[string]string{
			"kubernetes_deployment_v1.typed": "update", "kubernetes_manifest.plain": "update", "kubernetes_config_map_v1.settings": "update",
		}
		w.config(webApps + `resource "terraform_data" "late" { input = "late" }`)
		configure(`default_labels = { "bad key" = "x", team = "no spaces" }`)
		expectContains(t, w.fails("validate"), `Invalid default_labels["bad key"]`, `Invalid default_labels["team"]`)

		configure(`
default_labels      = { team = terraform_data.late.output, release = "default", unset = null }
default_annotations = terraform_data.late.output == "late" ? { owner = "a b" } : {}`)
		w.apply()
		w.expectEmptyPlan()
		expectEqual(t, "labels", c.get(settings).Map("metadata", "labels"), object.Object{"team": "late", "release": "default"})
		for _, name := range bothWays {
			live := c.get(c.deployment(name))
			expectEqual(t, "labels", live.Map("metadata", "labels"), object.Object{"team": "late", "release": "one"})
			expectEqual(t, "annotation", live.Text("metadata", "annotations", "owner"), "a b")
			expectEqual(t, "template", live.Map("spec", "template", "metadata", "labels"), object.Object{"app": name})
			expectEqual(t, "selector", live.Map("spec", "selector", "matchLabels"), object.Object{"app": name})
			c.kubectl("label", "--overwrite", "deployment/"+name, "team=edited")
		}
		c.kubectl("label", "configmap/settings", "team-", "release-")
		expectContains(t, w.expectActions(all), `"edited" -> "late"`)
		w.apply()
		expectEqual(t, "repaired", c.get(settings).Text("metadata", "labels", "team"), "late")
		expectEqual(t, "repaired", c.get(c.deployment("plain")).Text("metadata", "labels", "team"), "late")

		configure(`default_labels = { team = "new" }`)
		expectContains(t, w.expectActions(all), `"late" -> "new"`, `- "owner"`)
		w.apply()
		w.expectEmptyPlan()
		expectEqual(t, "annotations", c.get(settings).Get("metadata", "annotations"), nil)

		configure("")
		w.apply()
		for _, name := range bothWays {
			live := c.get(c.deployment(name))
			expectEqual(t, "labels", live.Map("metadata", "labels"), object.Object{"release": "one"})
			expectEqual(t, "rollouts", live.Text("metadata", "annotations", "deployment.kubernetes.io/revision"), "1")
		}
	})
}
