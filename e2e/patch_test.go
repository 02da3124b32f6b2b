package e2e

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"hawser.local/hawser/internal/object"
)

// patchBlock is a kubernetes_patch of an object in the test's namespace.
func patchBlock(name, apiVersion, kind, target, fields string, more ...string) string {
	return fmt.Sprintf(`
resource "kubernetes_patch" %q {
  manifest = {
    apiVersion = %q
    kind       = %q
    metadata   = { name = %q, namespace = var.namespace }
    %s
  }
  %s
}`, name, apiVersion, kind, target, fields, strings.Join(more, "\n"))
}

func mapPatch(name, target, data string, more ...string) string {
	return patchBlock(name, "v1", "ConfigMap", target, "data = {"+data+"}", more...)
}

// patchTarget is a config map that an installer made.
func (c cluster) patchTarget(name, data string) object.Ref {
	c.t.Helper()
	return c.as("installer").put(fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {%s}}", name, data)).Ref()
}

func (c cluster) expectMapData(ref object.Ref, want object.Object) {
	c.t.Helper()
	expectEqual(c.t, "the data of "+ref.Name, c.get(ref).Map("data"), want)
}

// unpatched is all of an object that a destroyed patch must leave as it was, who owns what included.
func unpatched(o object.Object) object.Object {
	owners := map[string]any{}
	for _, entry := range o.Items("metadata", "managedFields") {
		if entry.Text("subresource") == "" {
			owners[entry.Text("manager")+" "+entry.Text("operation")] = entry["fieldsV1"]
		}
	}
	for _, path := range []object.Path{
		{"status"}, {"metadata", "resourceVersion"}, {"metadata", "generation"},
		{"metadata", "annotations", "deprecated.daemonset.template.generation"},
	} {
		o = o.With(path, nil)
	}
	return o.With(object.Path{"metadata", "managedFields"}, owners)
}

func (c cluster) expectUnpatched(originals ...object.Object) {
	c.t.Helper()
	for _, original := range originals {
		expectEqual(c.t, original.Ref().String(), unpatched(c.get(original.Ref())), unpatched(original))
	}
}

func variablesOf(workload object.Object) []string {
	var variables []string
	for _, v := range workload.Items("spec", "template", "spec", "containers")[0].Items("env") {
		variables = append(variables, v.Text("name")+"="+v.Text("value")+v.Text("valueFrom", "fieldRef", "fieldPath"))
	}
	return variables
}

const patchedAgent = `
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      nodeSelector: {pool: none}
      tolerations: [{key: theirs, operator: Exists}]
      initContainers: [{name: setup, image: setup}]
      containers:
      - name: agent
        image: agent
        args: [--old]
        env:
        - {name: KEPT, value: kept}
        - {name: MODE, value: slow}
        - {name: NODE, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: spec.nodeName}}}
      - {name: other, image: other}`

func TestPatchRestoresWhatItOverwrote(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c, installer := w.cluster, w.cluster.as("installer")
		auth := c.get(c.patchTarget("auth", "mapRoles: nodes, same: same, other: other"))
		agent := installer.put(patchedAgent)
		version := c.defineKind(freeForm)
		gadget := installer.put("{apiVersion: " + version + ", kind: Gadget, metadata: {name: g}, spec: {size: 1, parts: [{name: a, count: 1}, {name: b}]}}")
		class := installer.put("{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: " + c.namespace + ", annotations: {example.com/default: 'true'}}, provisioner: none}")
		config := func(data, env string) string {
			return `resource "terraform_data" "role" { input = "admins" }` +
				mapPatch("auth", "auth", data) +
				patchBlock("gadget", version, "Gadget", "g", `spec = { size = 2, extra = { on = false }, parts = [{ name = "a", count = 5 }, { name = "c" }] }`) +
				patchBlock("agent", "apps/v1", "DaemonSet", "agent", `spec = {
					  updateStrategy = { type = "OnDelete" }
					  template = { spec = {
					    serviceAccountName = "agent"
					    hostNetwork  = false
					    nodeSelector = { zone = "a" }
					    tolerations  = [{ operator = "Exists" }]
					    volumes      = [{ name = "scratch", emptyDir = {} }]
					    containers   = [
					      { name = "sidecar", image = "sidecar", ports = [{ containerPort = 53 }] },
					      { name = "agent", args = ["--new"], env = [`+env+`], resources = { limits = { cpu = 0.5 } }, livenessProbe = { exec = { command = ["true"] } } },
					    ]
					  } }
					}`) + `
				resource "kubernetes_patch" "class" {
				  field_manager = "platform"
				  manifest = { apiVersion = "storage.k8s.io/v1", kind = "StorageClass", metadata = { name = var.namespace, annotations = { "example.com/default" = false } } }
				}`
		}

		w.config(config(`mapRoles = terraform_data.role.output, same = "same", added = ""`,
			`{ name = "MODE", value = "fast" }, { name = "NODE", value = "fixed" }, { name = "NEW", value = "$(FIRST)" }`))
		expectNone(t, w.apply(), "Warning")
		c.expectMapData(auth.Ref(), object.Object{"mapRoles": "admins", "same": "same", "other": "other", "added": ""})
		expectEqual(t, "annotations", c.get(class.Ref()).Map("metadata", "annotations"), object.Object{"example.com/default": "false"})
		expectEqual(t, "gadget", fmt.Sprint(c.get(gadget.Ref())["spec"]), "map[extra:map[on:false] parts:[map[count:5 name:a] map[name:b] map[name:c]] size:2]")
		patched := c.get(agent.Ref())
		pod := patched.Map("spec", "template", "spec")
		expectEqual(t, "env", variablesOf(patched), []string{"KEPT=kept", "MODE=fast", "NODE=fixed", "NEW=$(FIRST)"})
		expectEqual(t, "node selector", pod.Map("nodeSelector"), object.Object{"pool": "none", "zone": "a"})
		expectEqual(t, "tolerations", len(pod.Items("tolerations")), 2)
		expectEqual(t, "containers", len(pod.Items("containers")), 3)
		w.expectEmptyPlan()

		// Drift is shown and repaired. A field that leaves the patch goes back at once.
		c.as("kubectl-edit").patch(auth.Ref(), "data: {added: tampered}")
		w.config(config(`same = "same", added = ""`, `{ name = "FIRST", value = "1" }, { name = "NODE", value = "fixed" }, { name = "NEW", value = "$(FIRST)" }`))
		expectContains(t, w.apply(), `"tampered" ->`, "2 changed")
		c.expectMapData(auth.Ref(), object.Object{"mapRoles": "nodes", "same": "same", "other": "other", "added": ""})
		patched = c.get(agent.Ref())
		expectEqual(t, "env", variablesOf(patched), []string{"KEPT=kept", "MODE=slow", "NODE=fixed", "FIRST=1", "NEW=$(FIRST)"})
		expectEqual(t, "generations", patched.Get("metadata", "generation"), any(int64(3)))
		w.expectEmptyPlan()

		w.destroy()
		c.expectUnpatched(auth, agent, gadget, class)
	})
}

func TestPatchLeavesWhatOthersWroteSince(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		shared, reborn, doomed := c.patchTarget("shared", "a: old, upgraded: v1"), c.patchTarget("reborn", "a: old"), c.patchTarget("doomed", "a: old")
		from, to := c.patchTarget("from", "a: old"), c.patchTarget("to", "a: theirs")
		config := func(target string) string {
			return mapPatch("shared", "shared", `a = "ours", upgraded = "ours", adopted = "ours", added = "ours"`) +
				mapPatch("reborn", "reborn", `a = "ours"`) + mapPatch("doomed", "doomed", `a = "ours"`) + mapPatch("moving", target, `a = "ours"`)
		}
		w.config(config("from"))
		w.apply()

		c.patchTarget("shared", "upgraded: v2")
		c.remove(reborn)
		c.patchTarget("reborn", "a: newer")
		w.config(config("to"))
		expectContains(t, w.apply(), "1 added, 2 changed, 0 destroyed")
		c.expectMapData(reborn, object.Object{"a": "ours"})
		c.expectMapData(from, object.Object{"a": "old"})
		c.expectMapData(to, object.Object{"a": "ours"})

		c.as("kubectl-edit").patch(shared, "data: {a: edited}")
		c.as("operator").put("{apiVersion: v1, kind: ConfigMap, metadata: {name: shared}, data: {adopted: ours, theirs: theirs}}")
		c.remove(doomed)
		w.run("destroy", "-auto-approve", "-refresh=false")
		c.expectMapData(shared, object.Object{"a": "edited", "upgraded": "v2", "adopted": "ours", "theirs": "theirs"})
		c.expectMapData(reborn, object.Object{"a": "newer"})
		c.expectMapData(to, object.Object{"a": "theirs"})
		c.expectGone(doomed)
	})
}

func TestPatchWaitsAndIsNeverACreate(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		stuck := c.get(c.patchTarget("stuck", "a: old"))
		config := func(wanted string) string {
			return `
				resource "kubernetes_config_map_v1" "late" {
				  metadata {
				    name      = "late"
				    namespace = var.namespace
				  }
				  data       = { own = "own" }
				  depends_on = [kubernetes_patch.first]
				}` +
				mapPatch("first", "stuck", `b = "ours"`) + mapPatch("late", "late", `a = "ours"`) +
				mapPatch("stuck", "stuck", `a = "ours"`, fmt.Sprintf("wait { fields = { \"data.a\" = %q } }\ntimeouts { create = \"5s\" }", wanted))
		}
		w.config(config("never") + mapPatch("absent", "absent", `a = "ours"`, `timeouts { create = "5s" }`))
		expectContains(t, w.applyFails(), "ConfigMap "+c.namespace+"/absent did not appear", "A patch never creates its target", "remove the wait block")
		c.expectGone(c.ref("v1", "ConfigMap", "absent"))
		c.expectMapData(c.ref("v1", "ConfigMap", "late"), object.Object{"own": "own", "a": "ours"})
		expectEqual(t, "tainted", w.state().Instances["kubernetes_patch.stuck"].Tainted, true)

		// The typed resource sees no drift in the patch's key, and the original outlives the taint.
		w.config(config("ours"))
		expectContains(t, w.apply(), "1 added, 0 changed, 1 destroyed")
		w.destroy()
		c.expectUnpatched(stuck)
	})
}

func TestPatchBesideAWholeObjectResource(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		c.admit("deployments", "apiVersion: apps/v1\nkind: Deployment\nspec: {replicas: 0, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}",
			func(o object.Object) (string, string) {
				if o.UID() != "" {
					return "", ""
				}
				return `[{"op": "add", "path": "/spec/template/spec/containers/-", "value": {"name": "injected", "image": "mesh", "args": ["run"]}}]`, ""
			})
		owners := func(image string) string {
			return fmt.Sprintf(`
				resource "kubernetes_deployment_v1" "web" {
				  wait_for_rollout = false
				  metadata {
				    name      = "web"
				    namespace = var.namespace
				  }
				  spec {
				    replicas = 0
				    selector { match_labels = { app = "web" } }
				    template {
				      metadata { labels = { app = "web" } }
				      spec {
				        container {
				          name  = "web"
				          image = %[1]q
				        }
				      }
				    }
				  }
				}
				resource "kubernetes_manifest" "settings" {
				  manifest = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "settings", namespace = var.namespace }, data = { image = %[1]q, mode = "own" } }
				}`, image)
		}
		patches := func(text, more string) string {
			const after = "depends_on = [kubernetes_deployment_v1.web, kubernetes_manifest.settings]"
			return mapPatch("settings", "settings", `added = "`+text+`"`+more, after) +
				patchBlock("web", "apps/v1", "Deployment", "web", `spec = { template = { spec = { containers = [
				  { name = "web", env = [{ name = "A", value = "`+text+`" }] }, { name = "injected", workingDir = "/`+text+`" },
				] } } }`, after) +
				patchBlock("surge", "apps/v1", "Deployment", "web", `spec = { strategy = { rollingUpdate = { maxSurge = 2 } } }`, after) +
				patchBlock("unavailable", "apps/v1", "Deployment", "web", `spec = { strategy = { rollingUpdate = { maxUnavailable = 0 } } }`, after)
		}
		web, settings := c.ref("apps/v1", "Deployment", "web"), c.ref("v1", "ConfigMap", "settings")
		expectPod := func(image string, variables []string, directory, strategy string) {
			t.Helper()
			deployment := c.get(web)
			containers := deployment.Items("spec", "template", "spec", "containers")
			expectEqual(t, "image", containers[0].Text("image"), image)
			expectEqual(t, "env", variablesOf(deployment), variables)
			expectEqual(t, "the injected container", fmt.Sprint(containers[1]["args"], containers[1].Text("workingDir")), "[run]"+directory)
			expectEqual(t, "strategy", fmt.Sprint(deployment.Map("spec", "strategy", "rollingUpdate")), strategy)
		}

		w.config(owners("one") + patches("one", ""))
		expectNone(t, w.apply(), "another resource may declare")
		w.expectEmptyPlan()

		w.config(owners("two") + patches("two", `, mode = "ours"`))
		expectContains(t, w.apply(), "another resource may declare", `data.mode is set to something else by "Terraform"`, "ignore_changes")
		expectPod("two", []string{"A=two"}, "/two", "map[maxSurge:2 maxUnavailable:0]")
		c.expectMapData(settings, object.Object{"image": "two", "mode": "ours", "added": "two"})

		w.config(owners("two"))
		w.apply("-refresh=false")
		expectPod("two", nil, "", "map[maxSurge:25% maxUnavailable:25%]")
		c.expectMapData(settings, object.Object{"image": "two", "mode": "own"})
		w.expectEmptyPlan()
	})
}

func TestPatchesOfOneField(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		const original, canary = "the-original-password", "the-patched-password"
		c := w.cluster
		settings, contested := c.get(c.patchTarget("settings", "a: old, b: old")), c.get(c.patchTarget("contested", "a: old"))
		secret := c.as("installer").put("{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {password: " + base64.StdEncoding.EncodeToString([]byte(original)) + "}}")
		node := c.patchableNode()
		const early = "lifecycle { create_before_destroy = true }"
		config := func(b string) string {
			return mapPatch("own", "settings", `a = "ours", added = "ours"`, early) +
				mapPatch("named", "settings", `b = "`+b+`"`, early, `field_manager = "platform"`) +
				mapPatch("sibling", "settings", `c = "ours"`, `field_manager = "platform"`) +
				patchBlock("secret", "v1", "Secret", "s", `stringData = { password = sensitive("`+canary+b+`") }`, early) +
				taintBlock("ours", "ours", early) + mapPatch("first", "contested", `a = "one"`)
		}
		w.config(config("1") + mapPatch("second", "contested", `a = "two"`, "depends_on = [kubernetes_patch.first]"))
		printed := w.applyFails()
		expectContains(t, printed, "data.a is set to something else by another patch", "Two patches cannot give one field different values")
		c.expectMapData(contested.Ref(), object.Object{"a": "one"})

		c.as("kubectl-edit").patch(secret.Ref(), "stringData: {password: the-tampered-password}")
		w.config(config("1") + mapPatch("second", "contested", `a = "one"`))
		printed += w.apply()
		expectContains(t, printed, "kubernetes_patch.secret will be updated")

		for _, b := range []string{"2", "3"} {
			w.config(config(b) + mapPatch("second", "contested", `a = "one"`))
			printed += w.apply("-replace=kubernetes_patch.own", "-replace=kubernetes_patch.named", "-replace=kubernetes_patch.secret", "-replace=kubernetes_node_taint.ours")
			c.expectMapData(settings.Ref(), object.Object{"a": "ours", "added": "ours", "b": b, "c": "ours"})
			expectEqual(t, "taints", taintsOf(c.get(node.Ref())), append(taintsOf(node), "ours"))
		}
		printed += w.expectEmptyPlan() + fmt.Sprint(c.get(secret.Ref())["metadata"])

		// One of two that agree goes, and the field stays for the other.
		printed += w.run("destroy", "-auto-approve", "-target=kubernetes_patch.first")
		c.expectMapData(contested.Ref(), object.Object{"a": "one"})

		printed += w.destroy()
		c.expectUnpatched(settings, contested, secret)
		expectEqual(t, "taints", taintsOf(c.get(node.Ref())), taintsOf(node))
		for _, text := range []string{original, canary, "the-tampered-password"} {
			expectNone(t, printed, text, base64.StdEncoding.EncodeToString([]byte(text)))
		}
	})
}

func TestPatchKeepsOriginalsWhenAnswersAreLost(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		settings, agent := c.get(c.patchTarget("settings", "a: old, b: old")), c.as("installer").put(patchedAgent)
		var mu sync.Mutex
		lost := 0
		// Every write that takes effect loses its answer.
		w.proxy().Intercept(func(out http.ResponseWriter, r *http.Request, cluster http.Handler) {
			if r.Method == http.MethodGet || r.URL.Query().Has("dryRun") {
				cluster.ServeHTTP(out, r)
				return
			}
			answer := httptest.NewRecorder()
			if cluster.ServeHTTP(answer, r); answer.Code == http.StatusOK {
				mu.Lock()
				defer mu.Unlock()
				lost++
				panic(http.ErrAbortHandler)
			}
			out.Header().Set("Content-Type", "application/json")
			out.WriteHeader(answer.Code)
			_, _ = answer.Body.WriteTo(out)
		})
		variable := patchBlock("agent", "apps/v1", "DaemonSet", "agent", `spec = { template = { spec = { containers = [{ name = "agent", env = [{ name = "NODE", value = "x" }] }] } } }`)

		w.config(mapPatch("settings", "settings", `a = "one", added = "one"`) + variable)
		w.apply()
		w.config(mapPatch("settings", "settings", `a = "two", b = "two"`) + variable)
		w.apply()
		c.expectMapData(settings.Ref(), object.Object{"a": "two", "b": "two"})
		w.destroy()
		c.expectUnpatched(settings, agent)
		mu.Lock()
		defer mu.Unlock()
		if lost < 5 {
			t.Errorf("only %d answers were lost", lost)
		}
	})
}

func TestPatchAndTheWrongCluster(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		here, there := w.cluster, w.cluster.second()
		ref := here.patchTarget("auth", "a: here")
		namesake := there.get(there.patchTarget("auth", "a: there"))
		w.config(mapPatch("auth", "auth", `a = "ours"`))
		w.apply()

		w.provider(fmt.Sprintf("config_path = %q", there.Kubeconfig))
		expectContains(t, w.applyFails(), "The patch of ConfigMap "+here.namespace+"/auth belongs to a different cluster", "KUBE_ACCEPT_CLUSTER=")
		expectContains(t, w.fails("destroy", "-auto-approve", "-refresh=false"), "belongs to a different cluster")
		there.expectUnpatched(namesake)

		w.provider(fmt.Sprintf("clusters = { here = { config_path = %q }, there = { config_path = %q } }\nconfig_path = %[1]q", here.Kubeconfig, there.Kubeconfig))
		w.config(mapPatch("auth", "auth", `a = "ours"`, `cluster = "there"`))
		w.apply()
		here.expectMapData(ref, object.Object{"a": "here"})
		there.expectMapData(ref, object.Object{"a": "ours"})
		w.destroy()
		there.expectUnpatched(namesake)
	})
}

// The connection is unknown while terraform_data is replaced, as when a cluster is.
func TestPatchFollowsAReplacedCluster(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		first, second := w.cluster, w.cluster.second()
		ref := first.patchTarget("auth", "a: first")
		original := second.get(second.patchTarget("auth", "a: second"))
		w.provider(`
			host                   = terraform_data.cluster.output.host
			token                  = terraform_data.cluster.output.token
			cluster_ca_certificate = terraform_data.cluster.output.ca`)
		connect := func(c cluster) {
			w.config(fmt.Sprintf("resource \"terraform_data\" \"cluster\" {\n input = { host = %q, token = %q, ca = %q }\n}", c.URL, c.Token, c.CA) +
				mapPatch("auth", "auth", `a = "ours"`) + narrowBlock("config_map_v1_data", "auth", "auth", `data = { b = "ours" }`))
		}
		connect(first)
		w.apply()
		version := first.get(ref).ResourceVersion()
		w.apply("-replace=terraform_data.cluster")
		expectEqual(t, "the version in the same cluster", first.get(ref).ResourceVersion(), version)

		connect(second)
		w.accept(second)
		w.apply("-replace=terraform_data.cluster")
		second.expectMapData(ref, object.Object{"a": "ours", "b": "ours"})
		w.expectEmptyPlan()
		w.destroy()
		second.expectUnpatched(original)
	})
}

func TestPatchRefusesBadInput(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.config(patchBlock("status", "v1", "Pod", "p", `status = { phase = "Running" }`) +
			mapPatch("manager", "m", "", `field_manager = " "`) +
			`
			resource "kubernetes_patch" "nameless" { manifest = { apiVersion = "v1", kind = "Node" } }
			` +
			narrowBlock("annotations", "none", "agent", ofDaemonSet) +
			narrowBlock("env", "twice", "agent", ofDaemonSet+`env { name = "A" }`+"\n"+`env { name = "A" }`) +
			strings.Replace(taintBlock("effect", "a"), "NoSchedule", "Never", 1))
		expectContains(t, w.fails("validate"), "It sets status", "1 to 128 printable characters", "It has no metadata.name",
			"Set annotations, template_annotations or both", "exactly one of container and init_container", `An earlier env block sets "A" too`, `"Never" is not an effect`)

		agent, owned := w.cluster.as("installer").put(patchedAgent), w.cluster.get(w.cluster.patchTarget("owned", "a: theirs"))
		w.config(narrowBlock("env", "missing", "agent", ofDaemonSet+"container = \"typo\"\n"+`env { name = "A" }`) +
			narrowBlock("config_map_v1_data", "unforced", "owned", `data = { a = "ours" }`) +
			patchBlock("misspelt", "v1", "ConfigMap", "owned", `dta = { a = "ours" }`))
		expectContains(t, w.applyFails(), `It has no container "typo"`, "may be refused", `data.a is set to something else by "installer"`, "set force = true", "dta")
		w.cluster.expectUnpatched(agent, owned)
		expectEqual(t, "resources in the state", len(w.state().Instances), 0)
	})
}

func narrowBlock(kind, name, target, arguments string) string {
	return fmt.Sprintf(`
resource "kubernetes_%s" %q {
  metadata {
    name      = %q
    namespace = var.namespace
  }
  %s
}`, kind, name, target, arguments)
}

func taintBlock(name, key string, more ...string) string {
	return fmt.Sprintf(`
resource "kubernetes_node_taint" %q {
  metadata { name = var.namespace }
  taint {
    key    = %q
    value  = "yes"
    effect = "NoSchedule"
  }
  %s
}`, name, key, strings.Join(more, "\n"))
}

// patchableNode is a tainted node of the test's own, on which nothing is scheduled.
func (c cluster) patchableNode() object.Object {
	c.t.Helper()
	node := c.as("installer").put("{apiVersion: v1, kind: Node, metadata: {name: " + c.namespace + "}, spec: {unschedulable: true, taints: [{key: theirs, effect: NoSchedule}]}}")
	c.t.Cleanup(func() { _ = c.Delete(context.WithoutCancel(c.t.Context()), node.Ref()) })
	return node
}

func taintsOf(node object.Object) []string {
	var keys []string
	for _, taint := range node.Items("spec", "taints") {
		keys = append(keys, taint.Text("key"))
	}
	return keys
}
