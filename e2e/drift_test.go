package e2e

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"hawser.local/hawser/internal/object"
)

// webApps is one Deployment written both ways, each with a config map.
const webApps = `
variable "image" { default = "web:1" }
variable "label" { default = "one" }

resource "kubernetes_deployment_v1" "typed" {
  metadata {
    name      = "typed"
    namespace = var.namespace
    labels    = { release = var.label }
  }
  spec {
    selector { match_labels = { app = "typed" } }
    template {
      metadata { labels = { app = "typed" } }
      spec {
        container {
          name  = "web"
          image = var.image
          args  = []
          resources { limits = { cpu = "1000m", memory = "0.5Gi" } }
          volume_mount {
            name       = "scratch"
            mount_path = "/tmp"
            read_only  = false
          }
        }
        volume {
          name = "scratch"
          empty_dir {}
        }
      }
    }
  }
}

resource "kubernetes_manifest" "plain" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "plain", namespace = var.namespace, labels = { release = var.label }, annotations = {}, creationTimestamp = null }
    spec = {
      selector = { matchLabels = { app = "plain" } }
      template = {
        metadata = { labels = { app = "plain" } }
        spec = {
          containers = [{
            name         = "web"
            image        = var.image
            env          = []
            ports        = [{ containerPort = "80" }]
            resources    = { limits = { cpu = "1000m", memory = "0.5Gi" }, requests = { cpu = 0.1 } }
            volumeMounts = [{ name = "scratch", mountPath = "/tmp", readOnly = false }]
          }]
          volumes = [{ name = "scratch", emptyDir = {} }]
        }
      }
    }
    status = {}
  }
}

resource "kubernetes_config_map_v1" "settings" {
  metadata {
    name      = "settings"
    namespace = var.namespace
  }
  data = { mode = "fast", empty = "" }
}

output "typed_cpu" { value = kubernetes_deployment_v1.typed.spec[0].template[0].spec[0].container[0].resources[0].limits.cpu }
output "plain_cpu" { value = kubernetes_manifest.plain.manifest.spec.template.spec.containers[0].resources.limits.cpu }
`

var bothWays = []string{"typed", "plain"}

func (c cluster) deployment(name string) object.Ref { return c.ref("apps/v1", "Deployment", name) }

func firstContainer(workload object.Object) object.Object {
	return workload.Items("spec", "template", "spec", "containers")[0]
}

func TestRespeltValuesAndOthersMarksAreNotDrift(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		w.config(webApps)
		w.apply()
		w.expectEmptyPlan()

		for _, name := range bothWays {
			expectEqual(t, "stored cpu", firstContainer(c.get(c.deployment(name))).Text("resources", "limits", "cpu"), "1")
			c.kubectl("rollout", "restart", "deployment/"+name)
			c.as("mesh-operator").patch(c.deployment(name), `{
				metadata: {labels: {mesh: a}, annotations: {mesh: b}},
				spec: {template: {metadata: {labels: {mesh: c}, annotations: {mesh: d}}, spec: {priorityClassName: system-cluster-critical}}}}`)
		}
		w.expectEmptyPlan()

		w.SetVar("image", "web:2")
		w.apply()
		w.expectEmptyPlan()
		for _, name := range bothWays {
			live := c.get(c.deployment(name))
			expectEqual(t, "image", firstContainer(live).Text("image"), "web:2")
			expectEqual(t, "label", live.Text("metadata", "labels", "mesh"), "a")
			expectEqual(t, "template annotations", len(live.Map("spec", "template", "metadata", "annotations")), 2)
			expectEqual(t, "priority class", live.Text("spec", "template", "spec", "priorityClassName"), "system-cluster-critical")
			expectEqual(t, "the user's spelling", w.state().Outputs.Text(name+"_cpu"), "1000m")
		}
		w.destroy()
	})
}

func TestAPersonsEditsAreShownAndUndone(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		w.provider(fmt.Sprintf("config_path = %q\nignore_annotations = [\"^team/\"]", c.Kubeconfig))
		w.config(webApps)
		w.apply()
		settings := c.ref("v1", "ConfigMap", "settings")
		for _, name := range bothWays {
			c.kubectl("set", "image", "deployment/"+name, "web=web:edited")
		}
		c.kubectl("set", "env", "deployment/typed", "DEBUG=1")
		c.kubectl("annotate", "deployment/typed", "team/owner=sam", "note=temporary")
		c.kubectl("patch", "configmap/settings", "--type=merge", "-p", `{"data":{"added":"x","empty":null}}`)

		text := w.expectActions(map[string]string{
			"kubernetes_deployment_v1.typed": "update", "kubernetes_manifest.plain": "update", "kubernetes_config_map_v1.settings": "update",
		})
		expectEqual(t, "image changes shown", strings.Count(text, `"web:edited" -> "web:1"`), 2)
		expectContains(t, text, `- "added"`, `+ "empty"`, `"DEBUG"`, `- "note"`)
		expectNone(t, text, "team/owner")

		w.apply()
		w.expectEmptyPlan()
		for _, name := range bothWays {
			container := firstContainer(c.get(c.deployment(name)))
			expectEqual(t, "image", container.Text("image"), "web:1")
			expectEqual(t, "env", container["env"], nil)
		}
		annotations := c.get(c.deployment("typed")).Map("metadata", "annotations")
		expectEqual(t, "annotations", []any{annotations["team/owner"], annotations["note"]}, []any{"sam", nil})
		expectEqual(t, "data", c.get(settings).Map("data"), object.Object{"mode": "fast", "empty": ""})

		c.remove(settings)
		w.expectActions(map[string]string{"kubernetes_config_map_v1.settings": "create"})
	})
}

// What changes between a saved plan and its apply is not undone unseen, and not forgotten either.
func TestDriftAfterASavedPlanIsShownByTheNext(t *testing.T) {
	forEachCLI(t, func(_ *testing.T, w *workspace) {
		w.config(webApps)
		w.apply()
		w.SetVar("label", "two")
		saved := w.plan()
		for _, name := range bothWays {
			w.cluster.kubectl("set", "image", "deployment/"+name, "web=web:edited")
		}
		w.run("apply", saved.File)
		w.expectActions(map[string]string{"kubernetes_deployment_v1.typed": "update", "kubernetes_manifest.plain": "update"})
	})
}

func TestAnAutoscalersCountIsUntouched(t *testing.T) {
	const ignoring = `
resource "kubernetes_deployment_v1" "ignoring" {
  metadata {
    name      = "typed-ignoring"
    namespace = var.namespace
  }
  spec {
    replicas = 1
    selector { match_labels = { app = "a" } }
    template {
      metadata { labels = { app = "a" } }
      spec {
        container {
          name  = "web"
          image = var.image
        }
      }
    }
  }
  lifecycle { ignore_changes = [spec[0].replicas] }
}

resource "kubernetes_manifest" "ignoring" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "plain-ignoring", namespace = var.namespace }
    spec = {
      replicas = 1
      selector = { matchLabels = { app = "b" } }
      template = { metadata = { labels = { app = "b" } }, spec = { containers = [{ name = "web", image = var.image }] } }
    }
  }
  lifecycle { ignore_changes = [manifest.spec.replicas] }
}`
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		names := []string{"typed", "plain", "typed-ignoring", "plain-ignoring"}
		scale := func(count int) {
			for _, name := range names {
				c.through(c.As("kube-controller-manager").Subresource("scale")).patch(c.deployment(name), fmt.Sprintf("{spec: {replicas: %d}}", count))
			}
		}
		w.config(webApps + ignoring)
		w.apply()
		scale(2)
		w.expectEmptyPlan()

		w.SetVar("image", "web:2")
		saved := w.plan()
		scale(3)
		w.run("apply", saved.File)
		for _, name := range names {
			live := c.get(c.deployment(name))
			expectEqual(t, name, []any{live.Get("spec", "replicas"), firstContainer(live)["image"]}, []any{int64(3), "web:2"})
		}
		w.expectEmptyPlan()
	})
}

func TestOperatorsAndWebhooksMayReworkACustomResource(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		apiVersion := c.defineKind(freeForm)
		c.admit("gadgets", "apiVersion: "+apiVersion+"\nkind: Gadget", func(o object.Object) (string, string) {
			if o.Ref().Name != "admitted" {
				return "", ""
			}
			if image := firstContainer(o).Text("image"); !strings.HasPrefix(image, "mirror/") {
				return fmt.Sprintf(`[{"op":"replace","path":"/spec/template/spec/containers/0/image","value":"mirror/%s"},
					{"op":"add","path":"/spec/template/spec/containers/0/tty","value":true}]`, image), ""
			}
			return "", ""
		})
		w.config(fmt.Sprintf(`
variable "image" { default = "db:1" }
variable "size" { default = 1 }
resource "kubernetes_manifest" "gadget" {
  for_each = toset(["admitted", "operated", "rewritten"])
  manifest = {
    apiVersion = %q
    kind       = "Gadget"
    metadata   = { name = each.key, namespace = var.namespace }
    spec = {
      size     = var.size
      paused   = false
      template = { spec = { containers = [{ name = "db", image = var.image, resources = { limits = { cpu = "0.5" } } }] } }
    }
  }
}`, apiVersion))
		w.apply()
		operated, rewritten := c.ref(apiVersion, "Gadget", "operated"), c.ref(apiVersion, "Gadget", "rewritten")
		operator := c.as("gadget-operator")
		// One passes the object through Go types and adds a sidecar; the other, which also reports status, changes a value.
		operator.patch(operated, `{spec: {paused: null, template: {spec: {containers: [
			{name: proxy, image: "proxy:1"}, {name: db, image: "db:1", imagePullPolicy: Always, resources: {limits: {cpu: 500m}}}]}}}}`)
		operator.patch(rewritten, `{spec: {template: {spec: {containers: [{name: db, image: "db@sha256:abc", resources: {limits: {cpu: 500m}}}]}}}}`)
		operator.status().patch(rewritten, `{status: {phase: Ready}}`)
		w.expectEmptyPlan()

		w.SetVar("size", "2")
		w.apply()
		w.expectEmptyPlan()
		expectEqual(t, "the operator's image", firstContainer(c.get(rewritten)).Text("image"), "db@sha256:abc")

		w.SetVar("image", "db:2")
		w.apply()
		w.expectEmptyPlan()
		containers := c.get(operated).Items("spec", "template", "spec", "containers")
		expectEqual(t, "images", []string{containers[0].Text("image"), containers[1].Text("image")}, []string{"proxy:1", "db:2"})
		expectEqual(t, "rewritten", firstContainer(c.get(rewritten)).Text("image"), "db:2")
		expectEqual(t, "admitted", firstContainer(c.get(c.ref(apiVersion, "Gadget", "admitted"))).Text("image"), "mirror/db:2")
	})
}

func TestAManifestDoesNotFightAController(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		const config = `
resource "kubernetes_manifest" "map" {
  manifest = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "map", namespace = var.namespace }, data = { mode = "fast" } }
  %s
}`
		ref := c.ref("v1", "ConfigMap", "map")
		w.config(fmt.Sprintf(config, ""))
		w.apply()
		c.as("tuner").patch(ref, `{data: {mode: slow}}`)
		expectContains(t, w.applyFails(), `data.mode was changed by, and now belongs to, "tuner"`, "force_conflicts = true")
		expectContains(t, w.applyFails(), `"tuner"`)
		expectEqual(t, "mode", c.get(ref).Text("data", "mode"), "slow")

		w.config(fmt.Sprintf(config, `field_manager {
    name            = "platform"
    force_conflicts = true
  }`))
		w.apply()
		expectEqual(t, "mode", c.get(ref).Text("data", "mode"), "fast")
		expectEqual(t, "manager", c.get(ref).Items("metadata", "managedFields")[0].Text("manager"), "platform")

		w.config(fmt.Sprintf(config, `computed_fields = ["data[\"mode\"]"]`))
		w.apply()
		c.as("tuner").patch(ref, `{data: {mode: slow}}`)
		w.expectEmptyPlan()
	})
}

func TestFreeFormEditsAndCRDUpgrades(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		apiVersion := c.defineKind(`{type: object, properties: {unused: {type: string}, values: ` + freeForm + `}}`)
		const config = `
resource "kubernetes_manifest" "gadget" {
  manifest = { apiVersion = %q, kind = "Gadget", metadata = { name = "g", namespace = var.namespace }, spec = { values = %s } }
}`
		ref := c.ref(apiVersion, "Gadget", "g")
		w.config(fmt.Sprintf(config, apiVersion, `{ a = 1, big = 9007199254740993, list = ["x", 2], deep = { gone = true } }`))
		w.apply()
		uid := c.get(ref).UID()
		expectEqual(t, "an integer above 2^53", c.get(ref).Get("spec", "values", "big"), any(int64(9007199254740993)))

		w.config(fmt.Sprintf(config, apiVersion, `{ a = { now = "an object" }, ratio = 0.1, list = [{ b = 1 }] }`))
		w.expectActions(map[string]string{"kubernetes_manifest.gadget": "update"})
		w.apply()
		expectEqual(t, "uid", c.get(ref).UID(), uid)
		expectEqual(t, "values", c.get(ref).Map("spec", "values"),
			object.Object{"a": map[string]any{"now": "an object"}, "ratio": 0.1, "list": []any{map[string]any{"b": int64(1)}}})

		c.defineKind(`{type: object, properties: {values: ` + freeForm + `}}`)
		w.expectEmptyPlan()

		c.kubectl("patch", "gadgets."+ref.Group()+"/g", "--type=merge", "-p", `{"spec":{"values":{"list":[{"b":1},{"b":2}]}}}`)
		w.expectActions(map[string]string{"kubernetes_manifest.gadget": "update"})
		w.apply()
		expectEqual(t, "list", len(c.get(ref).Items("spec", "values", "list")), 1)
	})
}

func TestASecretManifestPrintsNoValue(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		w.Env["TF_LOG_PROVIDER"] = "TRACE"
		w.config(`
variable "password" { sensitive = true }
resource "kubernetes_manifest" "secret" {
  manifest = {
    apiVersion = "v1"
    kind       = "Secret"
    metadata   = { name = "login", namespace = var.namespace }
    stringData = { password = var.password, user = "admin" }
  }
}
output "name" { value = kubernetes_manifest.secret.object.metadata.name }`)
		ref := c.ref("v1", "Secret", "login")
		stored := func(key string) string {
			return string(try(base64.StdEncoding.DecodeString(c.get(ref).Text("data", key))).or(t))
		}
		w.SetVar("password", "first-canary")
		output := w.apply() + w.expectEmptyPlan()
		expectEqual(t, "password", stored("password"), "first-canary")

		c.kubectl("patch", "secret/login", "-p", `{"stringData":{"user":"live-canary"}}`)
		output += w.expectActions(map[string]string{"kubernetes_manifest.secret": "update"})
		w.SetVar("password", "second-canary")
		output += w.apply() + w.expectEmptyPlan() + w.run("show")
		expectEqual(t, "values", []string{stored("password"), stored("user")}, []string{"second-canary", "admin"})
		output += w.destroy()
		for _, canary := range []string{"first-canary", "second-canary", "live-canary"} {
			expectNone(t, output, canary, base64.RawStdEncoding.EncodeToString([]byte(canary)))
		}
	})
}
