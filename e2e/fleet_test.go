package e2e

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"hawser.local/hawser/internal/product"
	"hawser.local/hawser/internal/testcluster"
	"hawser.local/hawser/internal/testcluster/proxy"
)

const fleetModule = `
terraform {
  required_providers {
    kubernetes = { source = "` + product.Address + `" }
  }
}

variable "cluster" {}
variable "namespace" {}
`

const fleetReaders = `
data "kubernetes_namespace_v1" "system" {
  cluster = var.cluster
  metadata { name = "kube-system" }
}

output "identity" { value = data.kubernetes_namespace_v1.system.metadata[0].uid }
`

const fleetEphemerals = `
ephemeral "kubernetes_resource" "system" {
  cluster     = var.cluster
  api_version = "v1"
  kind        = "Namespace"
  metadata { name = "kube-system" }
  lifecycle {
    postcondition {
      condition     = self.object.metadata.uid == data.kubernetes_namespace_v1.system.metadata[0].uid
      error_message = "It was read from another cluster."
    }
  }
}
`

// fleetOf calls a module with guardedObjects once for each cluster, whose name is their value.
func (w *workspace) fleetOf(names ...string) {
	w.write("app/main.tf", fleetModule+onCluster("var.cluster", guardedObjects))
	w.config(fmt.Sprintf(`
module "app" {
  source    = "./app"
  for_each  = toset(["%s"])
  cluster   = each.key
  value     = each.key
  namespace = var.namespace
}`, strings.Join(names, `", "`)))
}

// readableState is the state file with its private parts decoded.
func (w *workspace) readableState() string {
	text := w.state().JSON
	for _, private := range regexp.MustCompile(`"private": ?"([^"]*)"`).FindAllStringSubmatch(text, -1) {
		text += string(try(base64.StdEncoding.DecodeString(private[1])).or(w.t))
	}
	return text
}

func TestFleet(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		east, west, byContext := w.cluster, w.cluster.second(), w.cluster.third()
		unused := east.gateway()
		w.write("kubeconfig", try(testcluster.Kubeconfig(east.Cluster, byContext.Cluster)).or(t))
		w.provider(fmt.Sprintf(`
config_path = "kubeconfig"
clusters = merge({
  east = {
    %s
  }
  west = { kubeconfig = file(%q) }
}, { for i in range(50) : "unused-${i}" => {
  %s
  exec = { api_version = "client.authentication.k8s.io/v1", command = "touch", args = ["ran"] }
}})`, east.arguments(), west.Kubeconfig, unused.arguments()))
		w.fleetOf("east", "west", byContext.Context)
		w.write("app/more.tf", onCluster("var.cluster", guardedFamilies)+fleetReaders)
		w.write("outputs.tf", `output "identities" { value = { for name, app in module.app : name => app.identity } }`)
		if w.hasCLI("1.10", "1.11") {
			w.write("app/ephemeral.tf", fleetEphemerals)
		}
		w.apply()
		fleet := map[string]cluster{"east": east, "west": west, byContext.Context: byContext}
		for name, c := range fleet {
			c.expectGuarded(name)
			expectEqual(t, "what the data source read on "+name, w.state().Outputs.Text("identities", name), c.identity())
			keyLine := strings.Split(c.ClientKey, "\n")[1]
			expectNone(t, w.readableState(), c.Token, keyLine, base64.StdEncoding.EncodeToString([]byte(c.ClientKey)))
		}

		w.run("state", "rm", `module.app["west"].kubernetes_config_map_v1.typed`, `module.app["west"].kubernetes_manifest.manifest`)
		w.write("imports.tf", fmt.Sprintf(`
import {
  to = module.app["west"].kubernetes_config_map_v1.typed
  id = "west//%[1]s/typed"
}
import {
  to = module.app["west"].kubernetes_manifest.manifest
  id = "west//apiVersion=v1,kind=ConfigMap,namespace=%[1]s,name=manifest"
}`, west.namespace))
		uid := west.get(west.ref("v1", "ConfigMap", "typed")).UID()
		expectContains(t, w.apply(), "2 imported")
		expectEqual(t, "uid after import", west.get(west.ref("v1", "ConfigMap", "typed")).UID(), uid)
		w.expectEmptyPlan()

		w.destroy()
		for _, c := range fleet {
			c.expectGone(c.ref("v1", "ConfigMap", "typed"))
			c.expectUnguarded()
		}
		expectEqual(t, "requests for unused entries", len(unused.drain()), 0)
		if _, err := os.Stat(filepath.Join(w.Dir, "ran")); err == nil {
			t.Error("an unused entry's command ran")
		}
	})
}

func TestFleetConnectionsAreIndependent(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		up, late, locked := w.cluster, w.cluster.second(), w.cluster.third().gateway()
		front := try(proxy.Start(up.Cluster, 0)).or(t)
		t.Cleanup(front.Close)
		throughFront := strings.Replace(up.arguments(), up.URL, front.URL, 1)
		locked.check(func(string) bool { return false })
		w.write("late.tf", fmt.Sprintf(`resource "terraform_data" "late" { input = file(%q) }`, late.Kubeconfig))
		w.provider(fmt.Sprintf("clusters = {\nup = {\n%s}\nlate = { kubeconfig = terraform_data.late.output }\nlocked = {\n%s}\n}", throughFront, locked.arguments()))
		w.fleetOf("up", "late", "locked")
		expectContains(t, w.applyFails(), `on cluster "locked"`)
		expectEqual(t, "up", up.guardedValues(), []string{"up", "up"})
		expectEqual(t, "late", late.guardedValues(), []string{"late", "late"})

		w.fleetOf("up", "late")
		plan := w.plan("-replace=terraform_data.late").Actions()
		expectEqual(t, "the unknown cluster's object", plan[`module.app["late"].kubernetes_config_map_v1.typed`], "update")
		expectEqual(t, "the known cluster's object", plan[`module.app["up"].kubernetes_config_map_v1.typed`], "")

		w.fleetOf("up", "late", "lcoked")
		expectContains(t, w.fails("plan"), `no cluster "lcoked"`, `"late", "locked", "up"`)

		front.Close()
		w.fleetOf("up", "late")
		refusal := w.fails("plan")
		expectContains(t, refusal, `on cluster "up"`, "cannot be reached")
		expectNone(t, refusal, `on cluster "late"`)
		w.expectEmptyPlan(`-target=module.app["late"]`)

		w.provider(fmt.Sprintf("clusters = {\nup = {\n%s}\n}", up.arguments()))
		w.fleetOf("up")
		expectContains(t, w.fails("plan"), `no cluster "late"`, "Keep that connection until they are destroyed", "state rm")
	})
}

func TestChangingCluster(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		first, second := w.cluster, w.cluster.second()
		front := first.gateway()
		on := func(cluster string) { w.config(onCluster(cluster, guardedObjects+guardedFamilies)) }
		typed, manifest := first.ref("v1", "ConfigMap", "typed"), first.ref("v1", "ConfigMap", "manifest")
		w.provider(front.arguments())
		on("null")
		w.apply()
		front.drain()

		// The provider's own connection becomes an entry, and then the cluster gets a second name.
		entries := fmt.Sprintf("clusters = {\nfront = {\n%s}\nalias = {\n%[1]s}\nsecond = {\n%s}\n}\n", front.arguments(), second.arguments())
		w.provider(entries)
		for _, name := range []string{`"front"`, `"alias"`} {
			on(name)
			expectContains(t, w.apply(), "0 added, 4 changed, 0 destroyed")
		}
		expectEqual(t, "writes for a new name", front.drainWrites(), "")

		w.provider(entries + fmt.Sprintf("config_path = %q", first.Kubeconfig))
		on(`"secnod"`)
		expectContains(t, w.applyFails(), `has no context "secnod"`, `"alias", "front", "second"`)
		expectEqual(t, "writes for a mistyped name", front.drainWrites(), "")

		on(`"second"`)
		expectContains(t, w.apply(), "3 added, 1 changed, 3 destroyed")
		first.expectGone(typed)
		first.expectUnguarded()
		second.expectGuarded("first")

		w.write("name.tf", `resource "terraform_data" "name" { input = "front" }`)
		w.config(onCluster("terraform_data.name.output", guardedObjects) + onCluster(`"second"`, guardedFamilies))
		w.apply()
		second.expectGone(typed, manifest)
		expectEqual(t, "moved by a name that was unknown", first.guardedValues(), []string{"first", "first"})
		w.expectEmptyPlan()
	})
}

// The steps are those of docs/guides/fleets.md.
func TestFromAnAliasToAnEntry(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c, front := w.cluster, w.cluster.gateway()
		const alias = "alias = \"east\"\n"
		entry := fmt.Sprintf("clusters = {\neast = {\n%s}\n}\n", front.arguments())
		w.provider(alias + front.arguments())
		w.config(onCluster("null\nprovider = kubernetes.east", guardedObjects+guardedFamilies))
		w.apply()
		front.drain()

		w.provider(alias + front.arguments() + entry)
		w.config(onCluster("\"east\"\nprovider = kubernetes.east", guardedObjects+guardedFamilies))
		w.apply()

		w.provider(entry)
		w.config(onCluster(`"east"`, guardedObjects+guardedFamilies))
		w.apply()
		w.expectEmptyPlan()
		expectEqual(t, "writes", front.drainWrites(), "")
		c.expectGuarded("first")
		w.destroy()
		c.expectUnguarded()
	})
}
