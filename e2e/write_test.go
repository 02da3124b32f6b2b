package e2e

import (
	"fmt"
	"strings"
	"testing"

	"hawser.local/hawser/internal/object"
)

// This also pins what the server does with an apply that names resourceVersion "1".
func TestCreateNeverAdopts(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		theirs := []object.Object{
			c.put(`{apiVersion: v1, kind: ConfigMap, metadata: {name: typed}, data: {owner: them}}`),
			c.as("Terraform").put(`{apiVersion: v1, kind: ConfigMap, metadata: {name: plain}, data: {owner: us}}`),
		}
		const config = `
resource "kubernetes_config_map" "typed" {
  metadata {
    name      = "typed"
    namespace = var.namespace
  }
  data = { owner = "us" }
}
resource "kubernetes_manifest" "plain" {
  manifest = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "plain", namespace = var.namespace }, data = { owner = "us" } }
}
`
		w.config(config)
		expectContains(t, w.run("plan"), "Warning", "exists already")
		output := w.applyFails()
		var imports strings.Builder
		for _, block := range []string{
			fmt.Sprintf("to = kubernetes_config_map.NAME\nid = \"%s/typed\"", c.namespace),
			fmt.Sprintf("to = kubernetes_manifest.NAME\nid = \"apiVersion=v1,kind=ConfigMap,name=plain,namespace=%s\"", c.namespace),
		} {
			expectContains(t, output, strings.Split(block, "\n")...)
			fmt.Fprintf(&imports, "import {\n%s\n}\n", block)
		}
		expectEqual(t, "state", len(w.state().Instances), 0)
		for _, before := range theirs {
			expectEqual(t, "version", c.get(before.Ref()).ResourceVersion(), before.ResourceVersion())
		}

		w.config(config + strings.NewReplacer("map.NAME", "map.typed", "manifest.NAME", "manifest.plain").Replace(imports.String()))
		w.apply()
		w.expectEmptyPlan()
		expectEqual(t, "owner", c.get(theirs[0].Ref()).Text("data", "owner"), "us")
	})
}

func TestANamespaceAKindAndItsResourceNeedNoOrder(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.config(`
locals {
  namespace = "${var.namespace}-new"
  group     = "${var.namespace}.example.com"
}
# The namespace and the kind come late, and nothing says to wait for them.
resource "terraform_data" "delay" {
  provisioner "local-exec" { command = "sleep 1" }
}
resource "kubernetes_namespace" "new" {
  metadata { name = local.namespace }
  depends_on = [terraform_data.delay]
}
resource "kubernetes_manifest" "crd" {
  manifest = {
    apiVersion = "apiextensions.k8s.io/v1"
    kind       = "CustomResourceDefinition"
    metadata   = { name = "gadgets.${local.group}" }
    spec = {
      group    = local.group
      scope    = "Namespaced"
      names    = { kind = "Gadget", plural = "gadgets" }
      versions = [{ name = "v1", served = true, storage = true, schema = { openAPIV3Schema = { type = "object" } } }]
    }
  }
  depends_on = [terraform_data.delay]
}
resource "kubernetes_manifest" "gadget" {
  manifest = { apiVersion = "${local.group}/v1", kind = "Gadget", metadata = { name = "g", namespace = local.namespace } }
}
resource "kubernetes_pod" "pod" {
  metadata {
    generate_name = "pod-"
    namespace     = local.namespace
  }
  spec {
    container {
      name  = "app"
      image = "app:1"
    }
  }
}`)
		w.apply()
		w.expectEmptyPlan()
		expectContains(t, w.state().Instances["kubernetes_pod.pod"].Attributes.Text("id"), w.cluster.namespace+"-new/pod-")
		w.destroy()

		w.config(`
resource "kubernetes_manifest" "typo" {
  manifest = { apiVersion = "apps/v1", kind = "deployment", metadata = { name = "g", namespace = var.namespace } }
  timeouts { create = "1s" }
}
resource "kubernetes_config_map_v1" "lost" {
  metadata {
    name      = "lost"
    namespace = "${var.namespace}-never"
  }
  timeouts { create = "1s" }
}`)
		expectContains(t, w.applyFails(), `It does serve "Deployment"`, `-never" not found`, "depends_on")
	})
}

func TestAnAccountConfinedToItsNamespace(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		apiVersion := c.defineKind(freeForm)
		w.connect(c.URL, try(c.ConfinedToken(t.Context(), c.namespace)).or(t))
		w.config(webApps + fmt.Sprintf(`
resource "kubernetes_manifest" "gadget" {
  count    = 6
  manifest = { apiVersion = %q, kind = "Gadget", metadata = { name = "g${count.index}", namespace = var.namespace }, spec = { image = var.image } }
}`, apiVersion))
		output := w.apply()
		w.SetVar("image", "web:2")
		output += w.apply() + w.expectEmptyPlan()
		expectEqual(t, "image", c.get(c.ref(apiVersion, "Gadget", "g5")).Text("spec", "image"), "web:2")
		expectNone(t, output+w.destroy(), "Warning")
		c.expectGone(c.deployment("typed"), c.ref(apiVersion, "Gadget", "g0"))
	})
}

// The steps that server-side apply alone gets wrong or refuses.
func TestUpdatesThatApplyCannotMake(t *testing.T) {
	const config = `
locals {
  first = %t
  probe = local.first ? "httpGet" : "tcpSocket"
}
resource "kubernetes_deployment" "typed" {
  metadata {
    name        = "typed"
    namespace   = var.namespace
    annotations = local.first ? { a = "b" } : null
  }
  spec {
    replicas = 0
    selector { match_labels = { app = "a" } }
    dynamic "strategy" {
      for_each = local.first ? [] : [1]
      content { type = "Recreate" }
    }
    template {
      metadata { labels = { app = "a" } }
      spec {
        service_account_name = local.first ? "builder" : null
        container {
          name  = "web"
          image = "web:1"
          dynamic "env" {
            for_each = local.first ? ["1", "2"] : ["2", "3"]
            content {
              name  = "TWICE"
              value = env.value
            }
          }
        }
      }
    }
  }
}
resource "kubernetes_manifest" "plain" {
  manifest = yamldecode(<<-YAML
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: plain, namespace: ${var.namespace}, annotations: {${local.first ? "a: b" : ""}}}
    spec:
      replicas: 0
      selector: {matchLabels: {app: b}}
      strategy: ${local.first ? "null" : "{type: Recreate}"}
      template:
        metadata: {labels: {app: b}}
        spec:
          serviceAccountName: ${local.first ? "builder" : "null"}
          containers:
          - name: web
            image: web:1
            livenessProbe: {${local.probe}: {port: 80}}
            env: [${local.first ? "{name: A}, {name: B}, {name: C}" : "{name: C}, {name: D}, {name: A}"}]
    YAML
  )
}
resource "kubernetes_service" "web" {
  metadata {
    name      = "web"
    namespace = var.namespace
  }
  spec {
    type = local.first ? "ClusterIP" : "NodePort"
    dynamic "port" {
      for_each = local.first ? [80] : [443, 80]
      content {
        name = "p${port.value}"
        port = port.value
      }
    }
  }
}
output "node_ports" { value = kubernetes_service.web.spec[0].port[*].node_port }`
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		service := c.ref("v1", "Service", "web")
		w.config(fmt.Sprintf(config, true))
		w.apply()
		w.expectEmptyPlan()
		address := c.get(service).Text("spec", "clusterIP")
		for _, name := range bothWays {
			c.as("auditor").patch(c.deployment(name), `{metadata: {annotations: {audited: today}}}`)
		}

		w.config(fmt.Sprintf(config, false))
		w.apply()
		w.expectEmptyPlan()
		for _, name := range bothWays {
			live := c.get(c.deployment(name))
			expectEqual(t, "strategy", live.Map("spec", "strategy"), object.Object{"type": "Recreate"})
			expectEqual(t, "account", live.Get("spec", "template", "spec", "serviceAccountName"), nil)
			expectEqual(t, "annotations", []any{live.Get("metadata", "annotations", "a"), live.Get("metadata", "annotations", "audited")}, []any{nil, "today"})
		}
		expectEqual(t, "duplicates", fmt.Sprint(firstContainer(c.get(c.deployment("typed")))["env"]), "[map[name:TWICE value:2] map[name:TWICE value:3]]")
		plain := firstContainer(c.get(c.deployment("plain")))
		expectEqual(t, "order", fmt.Sprint(plain["env"]), "[map[name:C] map[name:D] map[name:A]]")
		expectEqual(t, "probe", []bool{plain.Get("livenessProbe", "httpGet") != nil, plain.Get("livenessProbe", "tcpSocket") != nil}, []bool{false, true})
		ports := c.get(service).Items("spec", "ports")
		expectEqual(t, "address", c.get(service).Text("spec", "clusterIP"), address)
		expectEqual(t, "target ports", []any{ports[0]["targetPort"], ports[1]["targetPort"]}, []any{int64(443), int64(80)})
		expectEqual(t, "node ports", w.state().Outputs.Get("node_ports"), any([]any{ports[0]["nodePort"], ports[1]["nodePort"]}))

		w.config(fmt.Sprintf(config, true))
		w.apply()
		w.expectEmptyPlan()
		expectEqual(t, "node ports", w.state().Outputs.Get("node_ports"), any([]any{int64(0)}))
	})
}

func TestReplacementFollowsTheTableAlone(t *testing.T) {
	const config = `
variable "step" { default = "one" }
resource "kubernetes_config_map" "renamed" {
  metadata {
    name      = var.step
    namespace = var.namespace
  }
}
resource "kubernetes_secret" "sealed" {
  metadata {
    name      = "sealed"
    namespace = var.namespace
  }
  immutable = true
  data      = { step = var.step }
}
resource "kubernetes_pod" "command" {
  metadata {
    name      = "command"
    namespace = var.namespace
  }
  spec {
    container {
      name    = "app"
      image   = "app:1"
      command = [var.step]
    }
  }
}
resource "kubernetes_pod" "image" {
  metadata {
    name      = "image"
    namespace = var.namespace
  }
  spec {
    toleration { key = "spot" }
    container {
      name  = "app"
      image = "app:${var.step}"
    }
  }
}
resource "kubernetes_manifest" "selector" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "selector", namespace = var.namespace }
    spec = {
      selector = { matchLabels = { app = var.step } }
      template = { metadata = { labels = { app = var.step } }, spec = { containers = [{ name = "web", image = "web:1" }] } }
    }
  }
}
resource "kubernetes_manifest" "respelt" {
  manifest = {
    apiVersion = "batch/v1"
    kind       = "Job"
    metadata   = { name = "respelt", namespace = var.namespace }
    spec = { template = { spec = {
      restartPolicy = "Never"
      dnsPolicy     = var.step == "one" ? null : "ClusterFirst"
      containers    = [{ name = "job", image = "job:1", resources = { limits = { cpu = var.step == "one" ? "0.5" : "500m" } } }]
    } } }
  }
}`
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		w.config(config)
		w.apply()
		w.expectEmptyPlan()
		w.SetVar("step", "two")
		actions := map[string]string{
			"kubernetes_config_map.renamed": "replace", "kubernetes_secret.sealed": "replace", "kubernetes_pod.command": "replace",
			"kubernetes_manifest.selector": "replace", "kubernetes_pod.image": "update", "kubernetes_manifest.respelt": "update",
		}
		w.expectActions(actions, "-refresh=false")
		text := w.expectActions(actions)
		if shown := strings.Count(text, "# forces replacement"); shown != 3 {
			t.Errorf("%d causes are marked, want 3:\n%s", shown, text)
		}
		expectContains(t, text, "manifest.spec.selector.matchLabels.app cannot change in place")
		expectEqual(t, "warnings", strings.Count(w.apply(), "Warning"), 1)
		w.expectEmptyPlan()
		c.expectGone(c.ref("v1", "ConfigMap", "one"))
		expectEqual(t, "image", c.get(c.ref("v1", "Pod", "image")).Items("spec", "containers")[0].Text("image"), "app:two")
	})
}

func TestARefusedUpdateNeverDeletes(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		apiVersion := c.defineKind(`{type: object, properties: {size: {type: integer, x-kubernetes-validations: [{rule: self == oldSelf, message: is immutable}]}}}`)
		w.config(fmt.Sprintf(`
variable "size" { default = 1 }
resource "kubernetes_manifest" "gadget" {
  manifest = { apiVersion = %q, kind = "Gadget", metadata = { name = "g", namespace = var.namespace }, spec = { size = tonumber(var.size) } }
}`, apiVersion))
		ref := c.ref(apiVersion, "Gadget", "g")
		w.apply()
		uid := c.get(ref).UID()
		w.SetVar("size", "2")
		expectContains(t, w.applyFails(), "Warning", "manifest.spec.size", "is immutable", "-replace")
		expectEqual(t, "uid", c.get(ref).UID(), uid)
		w.expectActions(map[string]string{"kubernetes_manifest.gadget": "update"})
		w.apply("-replace=kubernetes_manifest.gadget")
		expectEqual(t, "size", c.get(ref).Get("spec", "size"), any(int64(2)))
	})
}

func TestManyObjectsAreReadInFewRequests(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c, p := w.cluster, w.proxy()
		w.config(`
resource "kubernetes_config_map_v1" "map" {
  count = 60
  metadata {
    name      = "map-${count.index}"
    namespace = var.namespace
  }
  data = { index = count.index }
}
resource "kubernetes_secret_v1" "secret" {
  count = 6
  metadata {
    name      = "secret-${count.index}"
    namespace = var.namespace
  }
}`)
		w.apply()
		c.remove(c.ref("v1", "ConfigMap", "map-40"))
		c.as("kubectl-edit").patch(c.ref("v1", "ConfigMap", "map-50"), `{data: {index: edited}}`)
		p.Reset()
		w.expectActions(map[string]string{"kubernetes_config_map_v1.map[40]": "create", "kubernetes_config_map_v1.map[50]": "update"})
		lists, dryRuns := 0, 0
		for _, request := range p.Requests() {
			switch {
			case strings.HasSuffix(request.Path, "/secrets"):
				t.Errorf("Secrets were listed: %s", request)
			case request.Query.Has("dryRun"):
				dryRuns++
			case request.Query.Has("limit"):
				lists++
			}
		}
		expectEqual(t, "lists and dry runs", []int{lists, dryRuns}, []int{2, 2})
		expectOnlyReads(t, p)
	})
}
