package e2e

import (
	"fmt"
	"slices"
	"testing"

	"hawser.local/hawser/internal/object"
)

const (
	ofConfigMap = "api_version = \"v1\"\nkind = \"ConfigMap\"\n"
	ofDaemonSet = "api_version = \"apps/v1\"\nkind = \"DaemonSet\"\n"

	narrowVariables = `
		env {
		  name  = "PLAIN"
		  value = %q
		}
		env {
		  name = "FROM_SECRET"
		  value_from {
		    secret_key_ref {
		      name = "s"
		      key  = "ours"
		    }
		  }
		}
		env { name = "EMPTY" }`
)

func TestNarrowPatchesShareObjects(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c, installer := w.cluster, w.cluster.as("installer")
		settings, agent, node := c.get(c.patchTarget("settings", "a: old, other: other")), installer.put(patchedAgent), c.patchableNode()
		secret, doomed := installer.put("{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {other: b3RoZXI=}}"), c.patchTarget("doomed", "a: old")
		w.config(narrowBlock("labels", "settings", "settings", ofConfigMap+`labels = { team = "shop", empty = "" }`) +
			narrowBlock("labels", "doomed", "doomed", ofConfigMap+`labels = { team = "shop" }`) +
			narrowBlock("config_map_v1_data", "settings", "settings", "force = true\n"+`data = { a = "ours" }`) +
			narrowBlock("secret_v1_data", "s", "s", `data = { ours = "a-patched-password" }`) +
			narrowBlock("annotations", "agent", "agent", ofDaemonSet+`template_annotations = { scrape = "true" }`) +
			narrowBlock("env", "agent", "agent", ofDaemonSet+`container = "agent"`+fmt.Sprintf(narrowVariables, "plain")) +
			narrowBlock("env", "setup", "agent", ofDaemonSet+`init_container = "setup"
				env {
				  name = "LIMIT"
				  value_from {
				    resource_field_ref { resource = "limits.cpu" }
				  }
				}
				env {
				  name = "IP"
				  value_from {
				    field_ref { field_path = "status.podIP" }
				  }
				}`) +
			taintBlock("one", "one") + taintBlock("two", "two"))
		check := func() {
			t.Helper()
			c.expectMapData(settings.Ref(), object.Object{"a": "ours", "other": "other"})
			c.expectMapData(secret.Ref(), object.Object{"ours": "YS1wYXRjaGVkLXBhc3N3b3Jk", "other": "b3RoZXI="})
			expectEqual(t, "labels", c.get(settings.Ref()).Map("metadata", "labels"), object.Object{"team": "shop", "empty": ""})
			patched := c.get(agent.Ref())
			expectEqual(t, "annotation", patched.Text("spec", "template", "metadata", "annotations", "scrape"), "true")
			expectEqual(t, "env", variablesOf(patched), append(variablesOf(agent), "PLAIN=plain", "FROM_SECRET=", "EMPTY="))
			variables := patched.Items("spec", "template", "spec", "initContainers")[0].Items("env")
			expectEqual(t, "resource", variables[0].Map("valueFrom", "resourceFieldRef"), object.Object{"resource": "limits.cpu", "divisor": "1"})
			expectEqual(t, "field", variables[1].Text("valueFrom", "fieldRef", "fieldPath"), "status.podIP")
			expectEqual(t, "taints", slices.Sorted(slices.Values(taintsOf(c.get(node.Ref())))), slices.Sorted(slices.Values(append(taintsOf(node), "one", "two"))))
		}
		printed := w.apply()
		check()
		w.expectEmptyPlan()

		editor := c.as("kubectl-edit")
		editor.patch(settings.Ref(), "metadata: {labels: {team: other, empty: null}}")
		editor.patch(secret.Ref(), "stringData: {ours: a-tampered-password}")
		c.kubectl("set", "env", "daemonset/agent", "--containers=agent", "PLAIN=tampered", "FROM_SECRET=literal")
		c.kubectl("taint", "node", c.namespace, "one-")
		c.remove(doomed)
		printed += w.apply()
		expectContains(t, printed, "0 added, 4 changed", `"tampered" -> "plain"`, "ConfigMap "+c.namespace+"/doomed is gone")
		check()

		expectNone(t, printed+w.destroy(), "a-patched-password", "a-tampered-password")
		c.expectUnpatched(settings, secret)
		expectEqual(t, "pod template", c.get(agent.Ref()).Map("spec", "template"), agent.Map("spec", "template"))
		expectEqual(t, "taints", taintsOf(c.get(node.Ref())), taintsOf(node))
	})
}

func TestNarrowPatchesTakeOverState(t *testing.T) {
	forEachCLI(t, func(t *testing.T, shared *workspace) {
		w := newWorkspace(t, shared.cli, incumbent(t))
		c, installer := w.cluster, w.cluster.as("installer")
		labelled, annotated, settings := c.patchTarget("labelled", "a: old"), c.patchTarget("annotated", "a: old"), c.patchTarget("settings", "other: other")
		secret := installer.put("{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {other: b3RoZXI=}}").Ref()
		agent, node := installer.put(patchedAgent), c.patchableNode().Ref()
		config := func(text, labels string) string {
			return narrowBlock("labels", "x", "labelled", ofConfigMap+"labels = {"+labels+"}") +
				narrowBlock("annotations", "x", "annotated", ofConfigMap+`annotations = { note = "`+text+`" }`) +
				narrowBlock("config_map_v1_data", "x", "settings", "field_manager = \"platform\"\n"+`data = { ours = "`+text+`" }`) +
				narrowBlock("secret_v1_data", "x", "s", `data = { ours = "ours" }`) +
				narrowBlock("env", "x", "agent", ofDaemonSet+`container = "agent"`+fmt.Sprintf(narrowVariables, text)) +
				taintBlock("x", "ours", "force = true") + `
				resource "kubernetes_labels" "namespace" {
				  api_version = "v1"
				  kind        = "Namespace"
				  metadata { name = var.namespace }
				  labels = { team = "shop" }
				}`
		}
		w.config(config("one", `kept = "a", dropped = "b"`))
		w.apply()
		// The incumbent takes this taint into its state, and another of its resources has a key under the same manager.
		c.kubectl("taint", "node", c.namespace, "later:NoSchedule")
		w.run("apply", "-auto-approve", "-refresh-only")
		c.as("Terraform").put("{apiVersion: v1, kind: ConfigMap, metadata: {name: labelled, labels: {kept: a, dropped: b}}, data: {sibling: x}}")
		theirs := w.state()

		w.switchTo(hawser(t))
		expectNone(t, w.expectEmptyPlan(), "Warning")
		w.config(config("two", `kept = "a"`))
		expectContains(t, w.apply(), "0 added, 4 changed, 0 destroyed")
		for address, instance := range w.state().Instances {
			expectEqual(t, "the id of "+address, instance.Attributes.Text("id"), theirs.Instances[address].Attributes.Text("id"))
		}
		expectEqual(t, "labels", c.get(labelled).Map("metadata", "labels"), object.Object{"kept": "a"})
		expectEqual(t, "what the old manager keeps", fmt.Sprint(unpatched(c.get(labelled)).Get("metadata", "managedFields", "Terraform Apply")), "map[f:data:map[f:sibling:map[]]]")
		expectEqual(t, "env", variablesOf(c.get(agent.Ref())), append(variablesOf(agent), "PLAIN=two", "FROM_SECRET=", "EMPTY="))
		w.expectEmptyPlan()

		w.destroy()
		c.expectMapData(labelled, object.Object{"a": "old", "sibling": "x"})
		c.expectMapData(settings, object.Object{"other": "other"})
		c.expectMapData(secret, object.Object{"other": "b3RoZXI="})
		expectEqual(t, "labels", c.get(labelled).Map("metadata", "labels"), nil)
		expectEqual(t, "annotations", c.get(annotated).Map("metadata", "annotations"), nil)
		expectEqual(t, "taints", taintsOf(c.get(node)), []string{"later"})
		c.expectUnpatched(agent)
	})
}
