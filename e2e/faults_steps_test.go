package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster/proxy"
)

// Each instance has a namespace of its own, by which the proxy tells its requests from the others'.
const steppedWorkload = `
variable "release" { default = "one" }
variable "namespaces" { type = map(set(string)) }
locals {
  deployment = { for namespace in setunion(values(var.namespaces)...) : namespace => {
    apiVersion = "apps/v1", kind = "Deployment"
    metadata   = { name = "web", namespace = namespace, labels = { release = var.release }, finalizers = ["example.com/hold"] }
    spec = {
      replicas = 0, selector = { matchLabels = { app = "web" } }
      template = { metadata = { labels = { app = "web" } }, spec = { containers = [{ name = "main", image = "app:${var.release}" }] } }
    }
  } }
}
resource "kubernetes_deployment_v1" "typed" {
  for_each = var.namespaces.typed
  metadata {
    name      = "web"
    namespace = each.key
    labels    = { release = var.release }
  }
  spec {
    replicas = 0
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
resource "kubernetes_manifest" "manifest" {
  for_each = var.namespaces.manifest
  manifest = local.deployment[each.key]
  wait { rollout = true }
  deletion { remove_finalizers = true }
}
resource "kubernetes_bundle" "bundle" {
  for_each  = var.namespaces.bundle
  name      = each.key
  manifests = [local.deployment[each.key]]
  deletion { remove_finalizers = true }
}
resource "kubernetes_patch" "patch" {
  for_each = var.namespaces.patch
  manifest = merge(local.deployment[each.key], { spec = { template = local.deployment[each.key].spec.template } })
  wait { rollout = true }
}
`

// victim is an instance whose requests fail for good from one of them on.
type victim struct {
	address string
	ref     object.Ref
	step    int
	late    bool // That request takes effect, and only its answer is lost.
	hook    proxy.Hook
	struck  atomic.Bool
}

func (v *victim) arm() {
	// A refusal ends the operation at once, where an outage would take its whole timeout.
	refuse := proxy.Status(http.StatusForbidden, "Forbidden", "cut off")
	fault := refuse
	if v.late {
		fault = proxy.After(proxy.Abort)
	}
	v.struck.Store(false)
	v.hook = proxy.Nth(v.step, func(w http.ResponseWriter, r *http.Request, cluster http.Handler) {
		v.struck.Store(true)
		fault(w, r, cluster)
	}, refuse)
}

// release returns "" if the object is gone, or not patched.
func (v *victim) release(w *workspace) string {
	w.t.Helper()
	if !w.cluster.exists(v.ref) {
		return ""
	}
	return w.cluster.get(v.ref).Text("metadata", "labels", "release")
}

type victims map[string]*victim // By namespace.

// mostSteps is more than any operation takes, unless it has to repeat a request.
const mostSteps = 6

func (w *workspace) chooseVictims(resources ...string) victims {
	all, namespaces := victims{}, map[string][]string{}
	for _, resource := range resources {
		_, name, _ := strings.Cut(resource, ".")
		for step := 1; step <= mostSteps; step++ {
			for _, late := range []bool{false, true} {
				c := enter(w.t, w.cluster.Cluster, fmt.Sprintf("%s-%s-%d-%t", w.cluster.namespace, name, step, late))
				if name == "patch" {
					c.putIdleDeployment("web")
				}
				namespaces[name] = append(namespaces[name], c.namespace)
				all[c.namespace] = &victim{address: fmt.Sprintf("%s[%q]", resource, c.namespace), ref: c.ref("apps/v1", "Deployment", "web"), step: step, late: late}
			}
		}
	}
	w.SetVar("namespaces", string(try(json.Marshal(namespaces)).or(w.t)))
	return all
}

func (all victims) serve(w http.ResponseWriter, r *http.Request, cluster http.Handler) {
	rest, isDeployment := strings.CutPrefix(r.URL.Path, "/apis/apps/v1/namespaces/")
	namespace, rest, _ := strings.Cut(rest, "/")
	if v := all[namespace]; isDeployment && v != nil && strings.HasPrefix(rest, "deployments") && !r.URL.Query().Has("dryRun") {
		v.hook(w, r, cluster)
	} else {
		proxy.Pass(w, r, cluster)
	}
}

// strike applies a plan with every victim armed.
func (all victims) strike(w *workspace, p *proxy.Proxy, planArgs ...string) {
	w.t.Helper()
	w.run(append([]string{"plan", "-out=saved"}, planArgs...)...)
	for _, v := range all {
		v.arm()
	}
	p.Intercept(all.serve)
	expectNone(w.t, w.applyFails("saved"), "Provider produced", "Provider returned", "failed unexpectedly")
	p.Recover()
	// One that finished before its step shows that there were no more steps to fail.
	finished := map[string]bool{}
	for _, v := range all {
		form, _, _ := strings.Cut(v.address, "[")
		finished[form] = finished[form] || !v.struck.Load()
		if v.step == 1 && !v.struck.Load() {
			w.t.Errorf("%s was not struck", v.address)
		}
	}
	for form, covered := range finished {
		if !covered {
			w.t.Errorf("%s takes more than %d steps", form, mostSteps)
		}
	}
}

// expectTruth checks that every object is in the state, and that the state
// vouches for no object or release that the cluster lacks.
func (all victims) expectTruth(w *workspace, deleting bool) {
	w.t.Helper()
	instances := w.state().Instances
	for _, v := range all {
		instance, listed := instances[v.address]
		recorded := fmt.Sprint(instance.Attributes)
		switch exists := v.release(w) != ""; {
		case exists && !listed:
			w.t.Errorf("%s is an orphan", v.address)
		case !exists && listed && !instance.Tainted && !deleting:
			w.t.Errorf("%s is a ghost", v.address)
		case exists && strings.Contains(recorded, "release:two") && v.release(w) != "two":
			w.t.Errorf("%s records an update that was not made", v.address)
		}
	}
}

func (all victims) expectRelease(w *workspace, release string) {
	w.t.Helper()
	for _, v := range all {
		expectEqual(w.t, v.address, v.release(w), release)
	}
}

func TestEachStepFailsInTurn(t *testing.T) {
	forEachCLI(t, func(_ *testing.T, w *workspace) {
		p := w.proxy()
		w.config(steppedWorkload)
		all := w.chooseVictims("kubernetes_deployment_v1.typed", "kubernetes_manifest.manifest", "kubernetes_bundle.bundle", "kubernetes_patch.patch")
		for _, release := range []string{"one", "two"} {
			w.SetVar("release", release)
			all.strike(w, p)
			all.expectTruth(w, false)
			w.apply()
			all.expectRelease(w, release)
		}
		w.expectEmptyPlan()

		all.strike(w, p, "-destroy")
		all.expectTruth(w, true)
		w.destroy()
		all.expectRelease(w, "")
	})
}
