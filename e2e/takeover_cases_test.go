package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/value"
)

// forEachCLIFromIncumbent is forEachCLI, but starts with hashicorp/kubernetes.
func forEachCLIFromIncumbent(t *testing.T, test func(*testing.T, *workspace)) {
	t.Helper()
	forEachCLI(t, func(t *testing.T, w *workspace) {
		must(t, w.Use(incumbent(t)))
		test(t, w)
	})
}

// editState changes each resource of the state file, and its one instance, in place.
func (w *workspace) editState(edit func(resource, instance object.Object)) {
	w.t.Helper()
	state := try(object.Decode([]byte(w.state().JSON))).or(w.t)
	for _, resource := range state.Items("resources") {
		edit(resource, resource.Items("instances")[0])
	}
	must(w.t, os.WriteFile(w.StateFile(), try(json.Marshal(state)).or(w.t), 0o600))
}

// handBack returns the state to hashicorp/kubernetes, as docs/guides/switching.md does.
func (w *workspace) handBack() {
	w.t.Helper()
	w.editState(func(_, instance object.Object) {
		dropIdentity(instance)
		delete(instance, "private")
		if attributes := instance.Map("attributes"); attributes["manifest"] != nil {
			attributes["object"] = attributes["manifest"]
			marked, _ := instance["sensitive_attributes"].([]any)
			instance["sensitive_attributes"] = slices.DeleteFunc(marked, func(path any) bool { return value.Block(path)["value"] == "object" })
		}
	})
	w.switchTo(incumbent(w.t))
}

func dropIdentity(instance object.Object) {
	delete(instance, "identity")
	delete(instance, "identity_schema_version")
}

func expectChanges(t *testing.T, before, after leaves, want ...string) {
	t.Helper()
	var got []string
	for _, change := range before.changesTo(after) {
		if !strings.Contains(change, "generation: ") && !strings.Contains(change, "/revision: ") {
			got = append(got, strings.NewReplacer("kubernetes_", "", ".spec.template.spec", "POD").Replace(change))
		}
	}
	expectEqual(t, "changes", got, want)
}

const inheritedWorkloads = `
parts:
  - &labels {app: SELF}
  - &spec
    selector: {match_labels: *labels}
    template:
      metadata: {labels: *labels}
      spec:
        service_account_name: default
        container:
          - name: app
            image: app:1
            working_dir: /srv
            env: [{name: A, value: a}, {name: B, value: b}]
            resources: {limits: {cpu: "1"}, requests: {cpu: "1"}}
            liveness_probe: {tcp_socket: {port: "80"}}
            security_context: {}
deployment_v1: {edited: {spec: *spec}, patched: {spec: *spec}}
config_map_v1: {edited: {metadata: {labels: {a: a, b: b}}, data: {a: a, b: b}}}
service_v1: {edited: {spec: {type: NodePort, port: [{port: 80}]}}}`

func TestFirstUpdateChangesOnlyWhatItsPlanShows(t *testing.T) {
	forEachCLIFromIncumbent(t, func(t *testing.T, w *workspace) {
		f := parseFixture(t, inheritedWorkloads)
		w.declare(f)
		w.apply()
		// hashicorp/kubernetes has no argument for either field.
		patched := w.refs()["kubernetes_deployment_v1.patched"]
		w.cluster.kubectl("patch", "deployment", patched.Name, "--patch",
			`{"spec": {"template": {"spec": {"setHostnameAsFQDN": true, "containers": [{"name": "app", "livenessProbe": {"terminationGracePeriodSeconds": 5}}]}}}}`)
		w.cluster.kubectl("rollout", "restart", "deployment", patched.Name)
		w.apply("-refresh-only")
		before := w.snapshot()

		w.switchTo(hawser(t))
		const container = "spec.template.spec.container.0."
		for _, path := range []string{"spec.template.spec.service_account_name", container + "working_dir", container + "env.0", container + "resources.limits"} {
			f.set("kubernetes_deployment_v1.edited", path, nil)
		}
		f.set("kubernetes_deployment_v1.edited", container+"liveness_probe", map[string]any{"exec": map[string]any{"command": []any{"true"}}})
		f.set("kubernetes_deployment_v1.edited", "spec.strategy.type", "Recreate")
		f.set("kubernetes_deployment_v1.patched", container+"image", "app:2")
		f.set("kubernetes_config_map_v1.edited", "metadata.labels.a", nil)
		f.set("kubernetes_config_map_v1.edited", "data.a", nil)
		f.set("kubernetes_service_v1.edited", "spec.type", nil)
		w.declare(f)
		w.apply()
		expectChanges(t, before, w.snapshot(),
			`config_map_v1.edited .data.a: "a" => -`,
			`config_map_v1.edited .metadata.labels.a: "a" => -`,
			`deployment_v1.edited .spec.strategy.rollingUpdate.maxSurge: "25%" => -`,
			`deployment_v1.edited .spec.strategy.rollingUpdate.maxUnavailable: "25%" => -`,
			`deployment_v1.edited .spec.strategy.type: "RollingUpdate" => "Recreate"`,
			`deployment_v1.edited POD.containers[0].env[0].name: "A" => "B"`,
			`deployment_v1.edited POD.containers[0].env[0].value: "a" => "b"`,
			`deployment_v1.edited POD.containers[0].env[1].name: "B" => -`,
			`deployment_v1.edited POD.containers[0].env[1].value: "b" => -`,
			`deployment_v1.edited POD.containers[0].livenessProbe.exec.command[0]: - => "true"`,
			`deployment_v1.edited POD.containers[0].livenessProbe.tcpSocket.port: 80 => -`,
			`deployment_v1.edited POD.containers[0].resources.limits.cpu: "1" => -`,
			`deployment_v1.edited POD.containers[0].workingDir: "/srv" => -`,
			`deployment_v1.edited POD.serviceAccount: "default" => -`,
			`deployment_v1.edited POD.serviceAccountName: "default" => -`,
			`deployment_v1.patched POD.containers[0].image: "app:1" => "app:2"`,
			`service_v1.edited .spec.externalTrafficPolicy: "Cluster" => -`,
			`service_v1.edited .spec.ports[0].nodePort: `+before["kubernetes_service_v1.edited .spec.ports[0].nodePort"]+` => -`,
			`service_v1.edited .spec.type: "NodePort" => "ClusterIP"`)
		w.expectEmptyPlan()

		// What a person adds after the switch is drift, as on any typed resource.
		w.cluster.kubectl("set", "env", "deployment/"+patched.Name, "C=c")
		w.expectActions(map[string]string{"kubernetes_deployment_v1.patched": "update"})
	})
}

const filledIn = `
parts:
  - &pod {service_account_name: "${kubernetes_service_account_v1.puller.metadata[0].name}", container: [{name: app, image: app, env: [{name: A, value: a}]}]}
service_account_v1: {puller: {image_pull_secret: [{name: a}]}}
pod_v1: {pulling: {spec: *pod}}
job_v1: {done: {spec: {template: {metadata: {}, spec: *pod}}}}
persistent_volume_v1:
  bound: {spec: {access_modes: [ReadWriteMany], capacity: {storage: 1Mi}, storage_class_name: SELF, persistent_volume_source: {host_path: {path: /none}}}}
persistent_volume_claim_v1:
  bound:
    spec:
      access_modes: [ReadWriteMany]
      storage_class_name: ${kubernetes_persistent_volume_v1.bound.spec[0].storage_class_name}
      resources: {requests: {storage: 1Mi}}`

// The state has blocks that the server filled in: a pod's pull secrets, a Job's selector and a volume's claim.
func TestServerFilledBlocksSurviveEveryWayOfSwitching(t *testing.T) {
	forEachCLIFromIncumbent(t, func(t *testing.T, w *workspace) {
		w.declare(parseFixture(t, filledIn))
		w.apply()
		w.apply("-refresh-only")
		before := w.snapshot()

		w.switchTo(hawser(t))
		w.apply("-refresh=false")
		expectChanges(t, before, w.snapshot())
		w.apply("-refresh-only")

		// hashicorp/kubernetes fills them in again, and hands back any private state that it is given.
		w.editState(func(_, instance object.Object) { dropIdentity(instance) })
		w.switchTo(incumbent(t))
		expectContains(t, w.apply(), "0 added, 0 changed, 0 destroyed")
		w.switchTo(hawser(t))
		w.expectEmptyPlan()
	})
}

func TestOldStatesOpen(t *testing.T) {
	forEachCLIFromIncumbent(t, func(t *testing.T, w *workspace) {
		sparse, f := loadFixtures(t, "sparse"), parseFixture(t, inheritedWorkloads)
		// No current cluster serves these types' beta APIs, but their states are those of the GA twins.
		twins := map[string]string{
			"kubernetes_cron_job_v1": "kubernetes_cron_job", "kubernetes_csi_driver_v1": "kubernetes_csi_driver",
			"kubernetes_pod_disruption_budget_v1":     "kubernetes_pod_disruption_budget",
			"kubernetes_horizontal_pod_autoscaler_v2": "kubernetes_horizontal_pod_autoscaler_v2beta2",
		}
		for twin := range twins {
			f[twin+".beta"] = sparse[twin+".sparse"]
			f.set(twin+".beta", "metadata.name", w.cluster.namespace)
		}
		f.set("kubernetes_pod_disruption_budget_v1.beta", "spec.selector.match_labels.app", "none")
		f["kubernetes_config_map_v1.tainted"] = object.Object{}
		w.declare(f)
		w.apply()
		before := w.snapshot()

		w.editState(func(resource, instance object.Object) {
			dropIdentity(instance)
			attributes := instance.Map("attributes")
			switch kind := resource.Text("type"); {
			case twins[kind] != "":
				resource["type"], f[twins[kind]+".beta"] = twins[kind], f[kind+".beta"]
				delete(f, kind+".beta")
				before = before.renamed(kind+".", twins[kind]+".")
			case resource.Text("name") == "tainted":
				instance["status"] = "tainted"
			case kind == "kubernetes_service_v1":
				instance["schema_version"], attributes["load_balancer_ingress"] = 0, []any{}
				delete(attributes, "status")
			case kind == "kubernetes_deployment_v1":
				instance["schema_version"] = 0
				amounts := value.Block(object.Path{"spec", 0, "template", 0, "spec", 0, "container", 0, "resources"}.In(attributes))
				for name := range amounts {
					amounts[name] = []any{map[string]any{"cpu": "1", "memory": ""}}
				}
			}
		})
		w.declare(f)
		w.switchTo(hawser(t))
		w.expectActions(map[string]string{"kubernetes_config_map_v1.tainted": "replace"})

		for _, beta := range twins {
			f.set(beta+".beta", "metadata.labels.a", "a")
		}
		w.declare(f)
		w.apply()
		changes := unexplained(before.changesTo(w.snapshot()), `\.beta \.metadata\.labels\.a: - => "a"$`, `\.tainted `)
		expectEqual(t, "other changes", changes, []string{})
		w.destroy()
	})
}

const inheritedManifests = `
resource "kubernetes_manifest" "web" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "web", namespace = var.namespace, labels = %[1]s }
    spec = {
      selector = { matchLabels = { app = "web" } }
      template = {
        metadata = { labels = { app = "web" } }
        spec     = { containers = [{ name = "app", image = "app", ports = [{ containerPort = 80 }], resources = { limits = { cpu = "500m" } } }] }
      }
    }
  }
  computed_fields = ["metadata.annotations", "spec.replicas"]
  wait { rollout = true }
  timeouts { create = "2m" }
}

resource "kubernetes_manifest" "gadget" {
  manifest = {
    apiVersion = %[2]q
    kind       = "Gadget"
    metadata   = { name = "gadget", namespace = var.namespace, labels = %[1]s }
    spec       = { size = 1, parts = [{ a = "b" }, "c"] }
  }
  field_manager { name = "team" }
}`

func TestTakeOverManifests(t *testing.T) {
	forEachCLIFromIncumbent(t, func(t *testing.T, w *workspace) {
		version := w.cluster.defineKind(freeForm)
		web, gadget := w.cluster.ref("apps/v1", "Deployment", "web"), w.cluster.ref(version, "Gadget", "gadget")
		w.config(fmt.Sprintf(inheritedManifests, `{ a = "a", b = "b" }`, version))
		w.apply()
		w.cluster.as("kube-controller-manager").patch(web, `spec: {replicas: 2}`)
		before, size := []object.Object{w.cluster.get(web), w.cluster.get(gadget)}, len(w.state().JSON)

		w.switchTo(hawser(t))
		expectContains(t, w.apply(), "0 added, 0 changed, 0 destroyed")
		if now := len(w.state().JSON); now > size/4 {
			t.Errorf("the state went from %d to %d bytes, so it still holds the whole schema", size, now)
		}
		w.config(fmt.Sprintf(inheritedManifests, `{ a = "c" }`, version))
		w.apply()
		for _, old := range before {
			live := w.cluster.get(old.Ref())
			expectEqual(t, "uid", live.UID(), old.UID())
			expectEqual(t, "spec", live.Map("spec"), old.Map("spec"))
			expectEqual(t, "labels", live.Map("metadata", "labels"), object.Object{"a": "c"})
		}

		w.handBack()
		w.expectEmptyPlan()
		w.switchTo(hawser(t))
		w.destroy()
		w.cluster.expectGone(web, gadget)
	})
}

// hashicorp/kubernetes owns only what it changed of an object that it imported.
func TestTakeOverWhatTheIncumbentImported(t *testing.T) {
	forEachCLIFromIncumbent(t, func(t *testing.T, w *workspace) {
		const address = "kubernetes_deployment_v1.web"
		w.cluster.as("helm").put(`
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {team: a}}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: app, image: app, resources: {limits: {cpu: "1"}}}]}`)
		f := parseFixture(t, `
deployment_v1:
  web:
    metadata: {name: web, labels: {team: a}}
    spec:
      selector: {match_labels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {container: [{name: app, image: app, resources: {limits: {cpu: "1"}}}]}`)
		w.declare(f)
		w.importAs(address, w.cluster.namespace+"/web")
		w.apply()
		before := w.snapshot()

		w.switchTo(hawser(t))
		w.expectEmptyPlan()
		f.set(address, "metadata.labels", nil)
		f.set(address, "spec.template.spec.container.0.resources", nil)
		w.declare(f)
		w.apply()
		expectChanges(t, before, w.snapshot(),
			`deployment_v1.web .metadata.labels.team: "a" => -`,
			`deployment_v1.web POD.containers[0].resources: - => {}`,
			`deployment_v1.web POD.containers[0].resources.limits.cpu: "1" => -`)
	})
}
