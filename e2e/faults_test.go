package e2e

import (
	"cmp"
	"flag"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster/proxy"
	"hawser.local/hawser/internal/testcluster/toolbox"
)

var stormSeeds = flag.Int("seeds", 1, "how many seeds TestRunsFinishInAStorm tries on each CLI")

// faultWorkload takes each way to write an object. All that it makes carries
// var.release in the label "release".
const faultWorkload = `
variable "release" { default = "one" }
variable "maps" { default = 8 }
locals {
  labels = { release = var.release }
  group  = "${var.namespace}.example.com"
  deployment = {
    selector = { matchLabels = { app = "plain" } }
    template = {
      metadata = { labels = { app = "plain" } }
      # Apply refuses the repeated name, so this is written by POST and JSON patch.
      spec = { containers = [{ name = "main", image = "app:${var.release}", env = [{ name = "A", value = "1" }, { name = "A", value = "2" }] }] }
    }
  }
}
resource "kubernetes_config_map_v1" "many" {
  count = var.maps
  metadata {
    generate_name = "map-"
    namespace     = var.namespace
    labels        = local.labels
  }
}
resource "kubernetes_secret_v1" "login" {
  metadata {
    name      = "login"
    namespace = var.namespace
    labels    = local.labels
  }
  data = { password = "password-${var.release}" }
}
resource "kubernetes_service_v1" "web" {
  metadata {
    name      = "web"
    namespace = var.namespace
    labels    = local.labels
  }
  spec {
    type = "NodePort"
    port { port = 80 }
  }
}
resource "kubernetes_deployment_v1" "web" {
  metadata {
    name      = "web"
    namespace = var.namespace
    labels    = local.labels
  }
  spec {
    selector { match_labels = { app = "web" } }
    template {
      metadata { labels = { app = "web" } }
      spec {
        container {
          name  = "main"
          image = "app:${var.release}"
        }
      }
    }
  }
}
resource "kubernetes_job_v1" "replaced" {
  metadata {
    name      = "migrate"
    namespace = var.namespace
    labels    = local.labels
  }
  spec {
    template {
      metadata {}
      spec {
        restart_policy = "Never"
        container {
          name  = "main"
          image = "app:${var.release}"
        }
      }
    }
  }
  timeouts {
    create = "3m"
    delete = "3m"
  }
}
resource "kubernetes_manifest" "deployment" {
  manifest = {
    apiVersion = "apps/v1", kind = "Deployment", spec = local.deployment
    metadata   = { name = "plain", namespace = var.namespace, labels = local.labels }
  }
  wait { rollout = true }
}
resource "kubernetes_manifest" "definition" {
  manifest = {
    apiVersion = "apiextensions.k8s.io/v1", kind = "CustomResourceDefinition", metadata = { name = "gadgets.${local.group}" }
    spec = {
      group = local.group, scope = "Namespaced", names = { kind = "Gadget", plural = "gadgets" }
      versions = [{ name = "v1", served = true, storage = true, schema = { openAPIV3Schema = { type = "object" } } }]
    }
  }
}
resource "kubernetes_manifest" "gadget" {
  manifest = {
    apiVersion = "${local.group}/v1", kind = "Gadget"
    metadata   = { name = "gadget", namespace = var.namespace, labels = local.labels }
  }
}
resource "kubernetes_bundle" "bundle" {
  name      = var.namespace
  namespace = var.namespace
  manifests = [
    # The name changes with the release, so the old one is pruned.
    { apiVersion = "v1", kind = "Secret", metadata = { name = "bundled-${var.release}", labels = local.labels } },
    { apiVersion = "${local.group}/v1", kind = "Gadget", metadata = { name = "bundled", labels = local.labels } },
    {
      apiVersion = "apps/v1", kind = "Deployment", metadata = { name = "bundled", labels = local.labels }
      spec = {
        selector = { matchLabels = { app = "bundled" } }
        template = { metadata = { labels = { app = "bundled" } }, spec = { containers = [{ name = "main", image = "app:${var.release}" }] } }
      }
    },
  ]
}
resource "kubernetes_patch" "patch" {
  manifest = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "theirs", namespace = var.namespace }, data = { release = var.release } }
}
`

func (w *workspace) useFaultWorkload() {
	w.t.Helper()
	w.config(faultWorkload)
	w.cluster.put(`{apiVersion: v1, kind: ConfigMap, metadata: {name: theirs}, data: {release: original}}`)
}

// expectWorkload checks that the cluster has faultWorkload's objects at a
// release and no others, and that the state has the same, untainted.
func (w *workspace) expectWorkload(release string, maps int) {
	w.t.Helper()
	state, found := w.state(), map[string]int{}
	bundled := fmt.Sprint(state.Instances["kubernetes_bundle.bundle"].Attributes["objects"])
	for kind, apiVersion := range map[string]string{
		"ConfigMap": "v1", "Secret": "v1", "Service": "v1", "Deployment": "apps/v1", "Job": "batch/v1", "Gadget": w.cluster.namespace + ".example.com/v1",
	} {
		if kind == "Gadget" && !w.cluster.exists(w.cluster.ref("apiextensions.k8s.io/v1", "CustomResourceDefinition", "gadgets."+w.cluster.namespace+".example.com")) {
			continue
		}
		for _, o := range try(w.cluster.List(w.t.Context(), apiVersion, kind, w.cluster.namespace)).or(w.t) {
			if label := o.Text("metadata", "labels", "release"); label != "" {
				found[kind+" "+label]++
				if !strings.Contains(state.JSON, o.UID()) && !strings.Contains(bundled, "/"+o.Ref().Name+":") {
					w.t.Errorf("%s %s is an orphan", kind, o.Ref().Name)
				}
			}
		}
	}
	want := map[string]int{}
	if release != "" {
		for kind, n := range map[string]int{"ConfigMap": maps, "Secret": 2, "Service": 1, "Deployment": 3, "Job": 1, "Gadget": 2} {
			want[kind+" "+release] = n
		}
	}
	expectEqual(w.t, "objects", found, want)
	expectEqual(w.t, "the patched value", w.cluster.get(w.cluster.ref("v1", "ConfigMap", "theirs")).Text("data", "release"), cmp.Or(release, "original"))
	for address, instance := range state.Instances {
		if instance.Tainted {
			w.t.Errorf("%s is tainted", address)
		}
	}
}

// liveThrough creates, plans, updates and destroys faultWorkload, each in one run.
func (w *workspace) liveThrough(maps int, args ...string) {
	w.t.Helper()
	w.useFaultWorkload()
	w.SetVar("maps", fmt.Sprint(maps))
	w.apply(args...)
	w.expectWorkload("one", maps)
	w.expectEmptyPlan(args...)
	w.SetVar("release", "two")
	w.apply(args...)
	w.expectWorkload("two", maps)
	w.run(append([]string{"destroy", "-auto-approve"}, args...)...)
	w.expectWorkload("", 0)
	expectEqual(w.t, "resources after destroy", len(w.state().Instances), 0)
}

func TestRunsFinishInAStorm(t *testing.T) {
	t.Parallel()
	for i, cli := range []toolbox.Tool{toolbox.Terraform, toolbox.OpenTofu} {
		for round := range *stormSeeds {
			storm := &proxy.Storm{Seed: uint64(2*round + i), Rate: 0.25}
			t.Run(fmt.Sprintf("%s/seed-%d", cli.Name, storm.Seed), func(t *testing.T) {
				t.Parallel()
				w := newWorkspace(t, cli, providerUnderTest(t))
				w.proxy().Intercept(storm.Serve)
				w.liveThrough(8)
				seen, failed := storm.Count()
				if t.Logf("%d of %d requests failed", failed, seen); failed < seen/8 {
					t.Error("that is too few to prove anything")
				}
			})
		}
	}
}

// This is the test for the race detector: see race_test.go.
func TestFiftyAtOnceInAStorm(t *testing.T) {
	forEachCLI(t, func(_ *testing.T, w *workspace) {
		w.proxy().Intercept((&proxy.Storm{Seed: 50, Rate: 0.1}).Serve)
		w.write("waits.tf", `
resource "kubernetes_manifest" "waiting" {
  count = 20
  manifest = {
    apiVersion = "apps/v1", kind = "Deployment", metadata = { name = "idle-${count.index}", namespace = var.namespace }
    spec = {
      replicas = 0, selector = { matchLabels = { app = "idle-${count.index}" } }
      template = { metadata = { labels = { app = "idle-${count.index}" } }, spec = { containers = [{ name = "main", image = "app:${var.release}" }] } }
    }
  }
  wait { rollout = true }
}`)
		w.liveThrough(30, "-parallelism=50")
	})
}

func TestRunsFinishThroughAnOutage(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		const length = 15 * time.Second
		p := w.proxy()
		during := func(hook proxy.Hook, run func()) {
			start := time.Now()
			p.Intercept(hook)
			if run(); time.Since(start) < length {
				t.Error("the run met no outage")
			}
		}
		atFirstWrite := func() proxy.Hook {
			return proxy.When(proxy.Request.Writes, proxy.Nth(1, proxy.After(p.Outage(length)), proxy.Pass))
		}
		w.useFaultWorkload()

		// The apply is a new process, which the cluster has never answered.
		w.run("plan", "-out=saved")
		during(proxy.Nth(1, p.Outage(length), proxy.Pass), func() { w.apply("saved") })
		w.expectWorkload("one", 8)
		during(proxy.Nth(12, p.Outage(length), proxy.Pass), func() { w.expectEmptyPlan("-parallelism=4") })
		w.SetVar("release", "two")
		during(atFirstWrite(), func() { w.apply() })
		w.expectWorkload("two", 8)
		during(atFirstWrite(), func() { w.destroy() })
		w.expectWorkload("", 0)
	})
}

func TestLostClusterLeavesTheStateWhole(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		p := w.proxy()
		w.useFaultWorkload()
		w.apply()
		for _, fault := range []struct {
			hook proxy.Hook
			says string
		}{
			{proxy.Page(http.StatusNotFound), "404 Not Found, but not as the Kubernetes API does"},
			{func(w http.ResponseWriter, r *http.Request, _ http.Handler) { http.NotFound(w, r) }, "404 Not Found, but not as the Kubernetes API does"},
			{p.Outage(time.Hour), p.URL + " cannot be reached"},
		} {
			p.Intercept(fault.hook)
			expectContains(t, w.applyFails("-refresh-only"), fault.says)
			w.expectWorkload("one", 8)
		}
		p.Recover()
		w.expectEmptyPlan()
	})
}

// loseWritesForGood lets each object's first write take effect, loses its answer, and refuses the retries.
func loseWritesForGood(refusal string) proxy.Hook {
	var hooks sync.Map
	return proxy.When(proxy.Request.Writes, func(w http.ResponseWriter, r *http.Request, cluster http.Handler) {
		hook, _ := hooks.LoadOrStore(r.URL.Path, proxy.Nth(1, proxy.After(proxy.Abort), proxy.Status(http.StatusForbidden, "Forbidden", refusal)))
		hook.(proxy.Hook)(w, r, cluster)
	})
}

const twoMaps = `
variable "level" { default = "info" }
variable "timeout" { default = "5m" }
resource "kubernetes_config_map_v1" "typed" {
  metadata {
    name      = "typed"
    namespace = var.namespace
  }
  data = { level = var.level }
  timeouts { create = var.timeout }
}
resource "kubernetes_manifest" "plain" {
  manifest = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "plain", namespace = var.namespace }, data = { level = var.level } }
  timeouts { create = var.timeout }
}`

func TestWebhookIsWaitedForButItsDenialIsFinal(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		p := w.proxy()
		w.config(twoMaps)
		w.cluster.admit("configmaps", "apiVersion: v1\nkind: ConfigMap", func(o object.Object) (patch, denial string) {
			if o.Text("data", "level") == "debug" {
				denial = "too noisy"
			}
			return "", denial
		})
		webhook := w.cluster.ref("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", w.cluster.namespace+"-configmaps")
		working := w.cluster.get(webhook)
		w.cluster.put(fmt.Sprintf(`{apiVersion: %s, kind: %s, metadata: {name: %s-early}, webhooks: [{
			name: early.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {service: {name: absent, namespace: %[3]s}},
			namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[3]s}},
			rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]}]}`,
			working.Text("apiVersion"), webhook.Kind, w.cluster.namespace))
		attempt := 0
		eventually(t, "the webhook to fail", func() bool {
			attempt++
			return w.cluster.ApplyYAML(t.Context(), fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {name: probe-early-%d, namespace: %s}}`, attempt, w.cluster.namespace)) != nil
		})
		run := w.inBackground("apply", "-auto-approve")
		run.until("retries", func() bool { return len(p.Writes()) > 6 })
		w.cluster.remove(w.cluster.ref(webhook.APIVersion, webhook.Kind, w.cluster.namespace+"-early"))
		run.ends(0)

		p.Reset()
		w.SetVar("level", "debug")
		expectContains(t, w.applyFails(), "denied the request: too noisy")
		expectEqual(t, "writes", len(p.Writes()), 2)
		expectNone(t, w.state().JSON, "debug")
		w.expectActions(map[string]string{"kubernetes_config_map_v1.typed": "update", "kubernetes_manifest.plain": "update"})
	})
}

// A create that cannot be confirmed stays in the state, but only what it made is ever touched.
func TestUnconfirmedCreateSparesANamesake(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		p := w.proxy()
		w.config(twoMaps)
		w.run("plan", "-out=saved", "-var=timeout=3s")
		p.Intercept(proxy.Status(http.StatusServiceUnavailable, "ServiceUnavailable", "try later"))
		output := w.applyFails("saved")
		p.Recover()
		var namesakes []object.Object
		for _, name := range []string{"typed", "plain"} {
			expectContains(t, errorHeaded(t, output, name+" was created"), "Cannot tell whether ConfigMap", "Try later", "Apply again")
			namesakes = append(namesakes, w.cluster.put(`{apiVersion: v1, kind: ConfigMap, metadata: {name: `+name+`}, data: {someone: else}}`))
		}
		expectEqual(t, "resources in the state", len(w.state().Instances), 2)

		unconfirmed := w.state().JSON
		for _, refresh := range []string{"-refresh=false", "-refresh=true"} {
			w.write("terraform.tfstate", unconfirmed)
			_, _ = w.Destroy(t.Context(), refresh) // It may refuse, or forget.
			for _, namesake := range namesakes {
				expectEqual(t, "the namesake", w.cluster.get(namesake.Ref()), namesake)
			}
		}
		expectEqual(t, "resources in the state", len(w.state().Instances), 0)
	})
}
