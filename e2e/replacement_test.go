package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"hawser.local/hawser/internal/testcluster"
)

// replacedContents go with those of examples/cluster-and-contents. Each
// generation renames, removes or replaces some of them.
const replacedContents = `
variable "generation" { type = number }

resource "kubernetes_config_map_v1" "renamed" {
  metadata {
    name      = "typed-${var.generation}"
    namespace = local.namespace
  }
}

resource "kubernetes_manifest" "renamed" {
  manifest = { apiVersion = "v1", kind = "Namespace", metadata = { name = "space-${var.generation}" } }
}

resource "kubernetes_manifest" "named_after_cluster" {
  manifest = yamldecode("{apiVersion: v1, kind: Namespace, metadata: {name: of-${terraform_data.cluster.id}}}")
}

resource "kubernetes_config_map_v1" "removed" {
  count = 3 - var.generation
  metadata {
    name      = "removed-${count.index}"
    namespace = local.namespace
  }
}

resource "kubernetes_secret_v1" "replaced" {
  metadata {
    generate_name = "replaced-"
    namespace     = local.namespace
  }
  immutable = true
  data      = { generation = var.generation }
  lifecycle { create_before_destroy = true }
}

resource "kubernetes_labels" "system" {
  api_version = "v1"
  kind        = "Namespace"
  metadata { name = "kube-system" }
  labels = { team = "platform" }
}

resource "kubernetes_default_service_account_v1" "shop" {
  metadata { namespace = local.namespace }
  image_pull_secret { name = "registry" }
}

resource "kubernetes_bundle" "extras" {
  name      = "extras"
  namespace = local.namespace
  yaml      = [for name in ["steady", "bundled-${var.generation}"] : "{apiVersion: v1, kind: ConfigMap, metadata: {name: ${name}}}"]
}

resource "kubernetes_secret_v1" "generated" {
  metadata {
    generate_name = "generated-"
    namespace     = local.namespace
  }
  data = { key = "value" }
}
`

// inEveryCluster are objects that a new cluster has before Hawser comes.
const inEveryCluster = `
import {
  to = kubernetes_namespace_v1.public
  id = "kube-public"
}

resource "kubernetes_namespace_v1" "public" {
  metadata {
    name   = "kube-public"
    labels = { team = "platform" }
  }
  deletion { keep = true }
}

import {
  to = kubernetes_manifest.leases
  id = "apiVersion=v1,kind=Namespace,name=kube-node-lease"
}

resource "kubernetes_manifest" "leases" {
  manifest = { apiVersion = "v1", kind = "Namespace", metadata = { name = "kube-node-lease", labels = { team = "platform" } } }
  deletion { keep = true }
}
`

func TestClusterReplacement(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.example("cluster-and-contents")
		w.useClusterTool()
		w.write("more.tf", replacedContents)
		w.SetVar("generation", "1")
		w.apply()
		w.write("builtin.tf", inEveryCluster)
		w.apply()
		generated := func() any {
			return w.state().Instances["kubernetes_secret_v1.generated"].Attributes.Items("metadata")[0]["name"]
		}
		name := generated()

		expectRebuilt := func(generation int) {
			t.Helper()
			c := w.cluster.through(try(testcluster.Connect(w.state().Outputs.Text("cluster_dir"))).or(t))
			c.namespace = "shop"
			expectEqual(t, "ready replicas", c.get(c.ref("apps/v1", "Deployment", "web")).Get("status", "readyReplicas"), any(int64(2)))
			expectEqual(t, "schedule", c.get(c.ref("example.com/v1", "Backup", "nightly")).Text("spec", "schedule"), "0 3 * * *")
			for _, builtin := range []string{"kube-public", "kube-node-lease", "kube-system"} {
				expectEqual(t, builtin, c.get(c.ref("v1", "Namespace", builtin)).Text("metadata", "labels", "team"), "platform")
			}
			expectEqual(t, "pull secrets", len(c.get(c.ref("v1", "ServiceAccount", "default")).Items("imagePullSecrets")), 1)
			c.get(c.ref("v1", "ConfigMap", "steady"))
			c.get(c.ref("v1", "ConfigMap", fmt.Sprint("bundled-", generation)))
			expectEqual(t, "generated name", generated(), name)
			c.get(c.ref("v1", "ConfigMap", fmt.Sprint("typed-", generation)))
			c.get(c.ref("v1", "Namespace", fmt.Sprint("space-", generation)))
			c.expectGone(c.ref("v1", "ConfigMap", fmt.Sprint("typed-", generation-1)), c.ref("v1", "Namespace", fmt.Sprint("space-", generation-1)),
				c.ref("v1", "ConfigMap", fmt.Sprint("removed-", 3-generation)))
			w.expectEmptyPlan()
		}

		w.SetVar("generation", "2")
		expectNone(t, w.apply("-replace=terraform_data.cluster"), "Warning")
		expectRebuilt(2)

		w.write("order_override.tf", `resource "terraform_data" "cluster" {
  lifecycle { create_before_destroy = true }
}`)
		w.SetVar("generation", "3")
		plan := w.plan("-replace=terraform_data.cluster")
		for address, action := range map[string]string{
			"kubernetes_deployment_v1.web": "update", "kubernetes_manifest.nightly": "update", "kubernetes_manifest.named_after_cluster": "update",
			"kubernetes_manifest.renamed": "replace", "kubernetes_secret_v1.replaced": "replace", "kubernetes_config_map_v1.removed[0]": "delete",
		} {
			expectEqual(t, address, plan.Actions()[address], action)
		}
		w.apply(plan.File)
		expectRebuilt(3)

		before := w.state().JSON
		must(t, w.StopClusters(t.Context()))
		expectContains(t, w.fails("destroy", "-auto-approve"), "cannot be reached", "gone for good", "state rm")
		expectEqual(t, "the state after the cluster went", w.state().JSON, before)
	})
}

// The new cluster has another context name, as at Linode, and the apply that makes it stops half way.
func TestInterruptedReplacement(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.write("kubeconfig", try(testcluster.Kubeconfig(w.cluster.Cluster)).or(t))
		w.provider(`kubeconfig = file(terraform_data.cluster.output)`)
		w.config(guardedObjects + guardedFamilies + `
resource "terraform_data" "cluster" { input = "kubeconfig" }

resource "kubernetes_token_request_v1" "token" {
  metadata {
    name      = "default"
    namespace = var.namespace
  }
}

resource "terraform_data" "step" {
  triggers_replace = terraform_data.cluster.id
  provisioner "local-exec" { command = "test ! -e broken" }
}

resource "kubernetes_config_map_v1" "last" {
  depends_on = [terraform_data.step]
  metadata {
    name      = "last"
    namespace = var.namespace
  }
}`)
		w.apply()
		w.run("plan", "-replace=terraform_data.cluster", "-out=plan")

		started := try(testcluster.Start(t.Context(), t.TempDir(), testcluster.Bare)).or(t)
		t.Cleanup(started.Stop)
		next := enter(t, started, w.cluster.namespace)
		w.write("kubeconfig", try(testcluster.Kubeconfig(started)).or(t))
		w.write("broken", "")
		expectNone(t, w.applyFails("plan"), "different cluster")
		next.expectGuarded("first")

		must(t, os.Remove(filepath.Join(w.Dir, "broken")))
		expectContains(t, w.apply(), "replaced by a run that did not finish")
		next.get(next.ref("v1", "ConfigMap", "last"))
		expectNone(t, w.expectEmptyPlan(), "Warning")
	})
}

// A manifest that is unknown at plan shows as an update, whatever it turns out to name.
func TestLateRename(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		w.config(`
variable "name" {}

resource "terraform_data" "name" { input = var.name }

resource "kubernetes_manifest" "late" {
  for_each = toset(["ConfigMap", "Namespace"])
  manifest = yamldecode(<<-YAML
    apiVersion: v1
    kind: ${each.key}
    metadata: {name: ${terraform_data.name.output}, namespace: ${each.key == "Namespace" ? "null" : var.namespace}}
    YAML
  )
}`)
		before, after := c.namespace+"-a", c.namespace+"-b"
		w.SetVar("name", before)
		w.apply()
		w.SetVar("name", after)
		expectContains(t, w.applyFails(), "is deleted and created again", "Namespace "+before+" cannot be changed in place")
		c.expectGone(c.ref("v1", "ConfigMap", before), c.ref("v1", "Namespace", after))
		c.get(c.ref("v1", "ConfigMap", after))

		// Without a refresh this cannot be told from the plan that an apply makes.
		expectContains(t, w.applyFails("-refresh=false"), "plan again with a refresh")
		expectEqual(t, "the namespace", c.get(c.ref("v1", "Namespace", before)).Text("status", "phase"), "Active")
		expectContains(t, w.run("plan"), "1 to add, 0 to change, 1 to destroy")
	})
}

// lateConnection makes the provider's host unknown whenever terraform_data.host is replaced.
func (w *workspace) lateConnection(g *gateway) {
	w.write("host.tf", fmt.Sprintf(`resource "terraform_data" "host" { input = %q }`, g.url))
	w.provider(fmt.Sprintf("host = terraform_data.host.output\ncluster_ca_certificate = %q", g.ca))
}

func TestUnknownConnectionTurnsOutTheSame(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		home, other := w.cluster.gateway(), w.cluster.second().gateway()
		w.lateConnection(home)
		w.config(guardedObjects + guardedFamilies + `
resource "kubernetes_service_v1" "web" {
  metadata {
    name      = "web"
    namespace = var.namespace
  }
  spec {
    port { port = 80 }
  }
}`)
		w.apply()
		home.drain()
		w.apply("-replace=terraform_data.host")
		expectEqual(t, "writes", home.drainWrites(), "")
		expectEqual(t, "requests to the other cluster", len(other.drain()), 0)

		// That run must leave no licence behind to take another cluster for a replacement.
		w.provider(other.arguments())
		expectContains(t, w.applyFails("-refresh=false"), "belongs to a different cluster")
		expectContains(t, w.fails("destroy", "-auto-approve", "-refresh=false"), "belongs to a different cluster")
		expectEqual(t, "writes to the other cluster", other.drainWrites(), "")

		// As when a cloud's provider finds that the cluster was deleted.
		w.lateConnection(home)
		w.run("state", "rm", "terraform_data.host")
		expectContains(t, w.fails("destroy", "-auto-approve"), "gone for good", "state rm")
	})
}

func TestUnknownConnectionTurnsOutAnOlderCluster(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		older := w.cluster.second()
		theirs := older.put(`{apiVersion: v1, kind: ConfigMap, metadata: {name: typed}, data: {owner: them}}`)
		older.awaitAgeOf(older.ref("v1", "Namespace", "kube-system"))
		w.lateConnection(w.cluster.gateway())
		w.config(guardedObjects + guardedFamilies)
		w.apply()

		astray := older.gateway()
		w.lateConnection(astray)
		expectContains(t, w.applyFails(), "/typed belongs to a different cluster", "/manifest belongs to a different cluster",
			"/default belongs to a different cluster", "nothing shows that this run made", "KUBE_ACCEPT_CLUSTER="+older.identity())

		// The failed run has left in the state that the connection was unknown.
		expectContains(t, w.applyFails("-refresh=false"), "belongs to a different cluster")
		held := len(w.state().Instances)
		expectContains(t, w.fails("destroy", "-auto-approve", "-refresh=false"), "belongs to a different cluster")
		expectEqual(t, "resources in the state", len(w.state().Instances), held)
		expectEqual(t, "writes", astray.drainWrites(), "")
		expectEqual(t, "their object", older.get(theirs.Ref()), theirs)

		w.accept(older)
		w.apply("-replace=terraform_data.host")
		older.expectGuarded("first")
	})
}

// The account can read no namespace, so only the target tells how old its cluster is.
func TestPatchInOlderClusterOfUnknownAge(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		older := w.cluster.second()
		for _, c := range []cluster{w.cluster, older} {
			c.put(`{apiVersion: v1, kind: ConfigMap, metadata: {name: target}}`)
		}
		astray := older.gateway()
		astray.leadTo(older, try(older.ConfinedToken(t.Context(), older.namespace)).or(t))
		w.lateConnection(w.cluster.gateway())
		w.config(`
resource "kubernetes_config_map_v1_data" "patch" {
  metadata {
    name      = "target"
    namespace = var.namespace
  }
  data = { key = "ours" }
}`)
		w.apply()
		older.awaitAgeOf(older.ref("v1", "ConfigMap", "target"))
		w.lateConnection(astray)
		expectContains(t, w.applyFails(), "/target belongs to a different cluster", "KUBE_ACCEPT_CLUSTER=at-")
		expectEqual(t, "writes", astray.drainWrites(), "")
	})
}
