package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"testing"
	"time"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster"
)

const guardedObjects = `
variable "value" { default = "first" }

resource "kubernetes_config_map_v1" "typed" {
  metadata {
    name      = "typed"
    namespace = var.namespace
  }
  data = { value = var.value }
}

resource "kubernetes_manifest" "manifest" {
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "manifest", namespace = var.namespace }
    data       = { value = var.value }
  }
}
`

// guardedFamilies go with guardedObjects. They have lifecycles of their own.
const guardedFamilies = `
resource "kubernetes_patch" "patch" {
  manifest = {
    apiVersion = "v1"
    kind       = "ServiceAccount"
    metadata   = { name = "default", namespace = var.namespace, annotations = { value = var.value } }
  }
}

resource "kubernetes_bundle" "bundle" {
  name      = var.namespace
  namespace = var.namespace
  yaml      = ["{apiVersion: v1, kind: ConfigMap, metadata: {name: bundled}, data: {value: ${var.value}}}"]
}
`

// expectGuarded checks what guardedObjects and guardedFamilies wrote.
func (c cluster) expectGuarded(value string) {
	c.t.Helper()
	patched, bundled := c.get(c.ref("v1", "ServiceAccount", "default")), c.get(c.ref("v1", "ConfigMap", "bundled"))
	values := append(c.guardedValues(), patched.Text("metadata", "annotations", "value"), bundled.Text("data", "value"))
	expectEqual(c.t, "the values on "+c.Context, values, slices.Repeat([]string{value}, 4))
}

// expectUnguarded checks that nothing of them is left, but for a ConfigMap named typed.
func (c cluster) expectUnguarded() {
	c.t.Helper()
	c.expectGone(c.ref("v1", "ConfigMap", "manifest"), c.ref("v1", "ConfigMap", "bundled"))
	expectEqual(c.t, "the patch on "+c.Context, c.get(c.ref("v1", "ServiceAccount", "default")).Text("metadata", "annotations", "value"), "")
}

// onCluster gives each resource of a configuration a cluster argument.
func onCluster(cluster, config string) string {
	return regexp.MustCompile(`(?m)^resource .*\{$`).ReplaceAllString(config, "$0\n  cluster = "+cluster)
}

func (c cluster) identity() string { return c.get(c.ref("v1", "Namespace", "kube-system")).UID() }

// accept vouches for a cluster, so that a shared one can stand for one that the run made.
func (w *workspace) accept(c cluster) { w.Env["KUBE_ACCEPT_CLUSTER"] = c.identity() }

// awaitAgeOf waits until nobody could take an object for one that was made just now.
func (c cluster) awaitAgeOf(ref object.Ref) {
	born := try(time.Parse(time.RFC3339, c.get(ref).Text("metadata", "creationTimestamp"))).or(c.t)
	eventually(c.t, ref.String()+" to age", func() bool { return time.Since(born) > 5*time.Second })
}

func (c cluster) guardedValues() []string {
	c.t.Helper()
	return []string{c.get(c.ref("v1", "ConfigMap", "typed")).Text("data", "value"), c.get(c.ref("v1", "ConfigMap", "manifest")).Text("data", "value")}
}

func TestGuardAfterContextSwitch(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		home, other := w.cluster, w.cluster.second()
		theirs := other.put(`{apiVersion: v1, kind: ConfigMap, metadata: {name: typed}, data: {value: theirs}}`)
		w.write("kubeconfig", try(testcluster.Kubeconfig(home.Cluster, other.Cluster)).or(t))
		w.provider(`config_path = "kubeconfig"`)
		w.config(guardedObjects + guardedFamilies)
		w.apply()
		w.SetVar("value", "second")
		w.run("plan", "-out=update")
		w.run("plan", "-destroy", "-out=destroy")

		w.write("kubeconfig", try(testcluster.Kubeconfig(other.Cluster, home.Cluster)).or(t))
		state := try(w.State()).or(t)
		for _, command := range [][]string{
			{"destroy", "-auto-approve"},
			{"apply", "-auto-approve", "-refresh=false"},
			{"apply", "-auto-approve", "-refresh=false", "-replace=kubernetes_manifest.manifest"},
			{"apply", "update"},
			{"apply", "destroy"},
			{"destroy", "-auto-approve", "-refresh=false"},
		} {
			// A failed apply saves the state anew, which would make the next saved plan stale.
			w.write("terraform.tfstate", state.JSON)
			refusal := w.fails(command...)
			// A changed patch meets the guard only in the apply, which the others' errors forestall.
			if command[0] != "apply" || len(command) == 2 {
				expectContains(t, refusal, "/default belongs to a different cluster")
			}
			expectContains(t, refusal, "/typed belongs to a different cluster", "/manifest belongs to a different cluster",
				fmt.Sprintf("bundle %q belongs to a different cluster", home.namespace),
				"It has another object of that name", "It does not have the object", home.Context, other.Context, "KUBE_ACCEPT_CLUSTER="+other.identity())
			expectEqual(t, fmt.Sprint("the state after ", command), w.state().Instances, state.Instances)
		}
		expectEqual(t, "their object", other.get(theirs.Ref()), theirs)
		other.expectUnguarded()

		w.accept(home)
		expectContains(t, w.fails("plan"), "belongs to a different cluster")
		w.Env["KUBE_ACCEPT_CLUSTER"] = "another, " + other.identity()
		w.apply()
		delete(w.Env, "KUBE_ACCEPT_CLUSTER")
		w.expectEmptyPlan()
		other.expectGuarded("second")
		home.expectGuarded("first")
	})
}

func TestGuardOfTaintedObject(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		other := w.cluster.second()
		w.write("kubeconfig", try(testcluster.Kubeconfig(w.cluster.Cluster)).or(t))
		w.provider(`config_path = "kubeconfig"`)
		w.config(guardedObjects)
		w.apply()
		w.run("taint", "kubernetes_config_map_v1.typed")
		w.run("plan", "-out=plan")
		w.write("kubeconfig", try(testcluster.Kubeconfig(other.Cluster)).or(t))
		expectContains(t, w.applyFails("plan"), "/typed belongs to a different cluster")
		other.expectGone(other.ref("v1", "ConfigMap", "typed"))
	})
}

func TestGuardAtOneAddress(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		home, rebuilt := w.cluster, w.cluster.second()
		w.connect(home.URL, home.Token)
		w.config(guardedObjects)
		w.apply()

		// The same cluster at a new address, where an object was deleted and another made again by hand.
		g := home.gateway()
		w.provider(g.arguments())
		home.remove(home.ref("v1", "ConfigMap", "manifest"))
		home.remove(home.ref("v1", "ConfigMap", "typed"))
		home.put(`{apiVersion: v1, kind: ConfigMap, metadata: {name: typed}, data: {value: by-hand}}`)
		expectNone(t, w.apply(), "Warning")
		expectEqual(t, "restored", home.guardedValues(), []string{"first", "first"})

		g.leadTo(rebuilt, rebuilt.Token)
		theirs := rebuilt.put(`{apiVersion: v1, kind: ConfigMap, metadata: {name: typed}}`)
		expectContains(t, w.applyFails(), "/typed belongs to a different cluster")
		rebuilt.remove(theirs.Ref())
		g.drain()
		expectContains(t, w.run("plan", "-out=plan"), "The cluster was rebuilt", "2 to add")
		expectEqual(t, "questions of identity", namespaceReads(g.drain()), 1)
		w.apply("plan")
		expectEqual(t, "rebuilt", rebuilt.guardedValues(), []string{"first", "first"})
		g.drain()
		w.expectEmptyPlan()
		expectEqual(t, "questions of identity when nothing is missing", namespaceReads(g.drain()), 0)
	})
}

func namespaceReads(requests []string) int {
	read := regexp.MustCompile(`^GET /api/v1/namespaces/[^/]+$`)
	return len(slices.DeleteFunc(requests, func(request string) bool { return !read.MatchString(request) }))
}

// Both clusters stand behind one CA, as those of a hosted gateway do.
func TestGuardForConfinedAccount(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		home, other := w.cluster, w.cluster.second()
		token := try(home.ConfinedToken(t.Context(), home.namespace)).or(t)
		first, second := home.gateway(), home.gateway()
		first.leadTo(home, token)
		second.leadTo(other, try(other.ConfinedToken(t.Context(), other.namespace)).or(t))
		w.provider(first.arguments())
		w.config(guardedObjects)
		for range 2 {
			w.apply()
			expectEqual(t, "questions of identity", namespaceReads(first.drain()), 1)
		}

		other.put(`{apiVersion: v1, kind: ConfigMap, metadata: {name: typed}}`)
		w.provider(second.arguments())
		refusal := w.fails("destroy", "-auto-approve")
		expectContains(t, refusal, "/typed belongs to a different cluster", "/manifest belongs to a different cluster")
		expectEqual(t, "questions of identity", namespaceReads(second.drain()), 1)
		w.Env["KUBE_ACCEPT_CLUSTER"] = regexp.MustCompile(`KUBE_ACCEPT_CLUSTER=(\S+)`).FindStringSubmatch(refusal)[1]
		expectContains(t, w.run("plan"), "1 to add, 1 to change")
		delete(w.Env, "KUBE_ACCEPT_CLUSTER")

		// The namespace proves the first cluster at a new address.
		home.remove(home.ref("v1", "ConfigMap", "manifest"))
		w.connect(home.URL, token)
		expectNone(t, w.destroy(), "Warning")
		home.expectGone(home.ref("v1", "ConfigMap", "typed"))
	})
}

func TestGuardOfInheritedState(t *testing.T) {
	forEachCLI(t, func(t *testing.T, ours *workspace) {
		w := newWorkspace(t, ours.cli, incumbent(t))
		other := w.cluster.second()
		w.config(`
resource "kubernetes_config_map_v1" "old" {
  for_each = toset(["here", "both"])
  metadata {
    name      = each.key
    namespace = var.namespace
  }
}`)
		w.apply()
		w.switchTo(hawser(t))
		other.put(`{apiVersion: v1, kind: ConfigMap, metadata: {name: both}}`)
		w.provider(other.arguments())
		expectContains(t, w.fails("destroy", "-auto-approve"), "/both may belong to a different cluster", "Check that this is the right cluster")

		w.provider(w.cluster.arguments())
		w.apply("-refresh-only")
		w.provider(other.arguments())
		expectContains(t, w.fails("plan"), "/here belongs to a different cluster")
	})
}
