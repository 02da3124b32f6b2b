package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster/proxy"
)

func (c cluster) isDeleting(ref object.Ref) bool {
	c.t.Helper()
	return c.get(ref).Get("metadata", "deletionTimestamp") != nil
}

const deletionChoices = `
locals {
  choices = {
    background = { propagation = null, keep = null, strip = null }
    foreground = { propagation = "Foreground", keep = null, strip = null }
    orphan     = { propagation = "Orphan", keep = null, strip = null }
    keep       = { propagation = null, keep = true, strip = null }
    strip      = { propagation = null, keep = null, strip = true }
  }
}
resource "kubernetes_config_map_v1" "owner" {
  for_each = local.choices
  metadata {
    name      = "typed-${each.key}"
    namespace = var.namespace
  }
  deletion {
    propagation       = each.value.propagation
    keep              = each.value.keep
    remove_finalizers = each.value.strip
  }
}
resource "kubernetes_manifest" "owner" {
  for_each = local.choices
  manifest = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "manifest-${each.key}", namespace = var.namespace } }
  deletion {
    propagation       = each.value.propagation
    keep              = each.value.keep
    remove_finalizers = each.value.strip
  }
}
resource "kubernetes_bundle" "owner" {
  for_each  = local.choices
  name      = "${var.namespace}-${each.key}"
  manifests = [{ apiVersion = "v1", kind = "ConfigMap", metadata = { name = "bundle-${each.key}", namespace = var.namespace } }]
  deletion {
    propagation       = each.value.propagation
    keep              = each.value.keep
    remove_finalizers = each.value.strip
  }
}
`

func TestDeletionBlockChoosesWhatADestroyDoes(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		named := func(name string) object.Ref { return c.ref("v1", "ConfigMap", name) }
		forms := []string{"typed", "manifest", "bundle"}
		w.config(deletionChoices)
		w.apply()
		for _, form := range forms {
			for _, owner := range []string{form + "-background", form + "-foreground", form + "-orphan"} {
				c.put(fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {name: %[1]s-child, finalizers: [example.com/hold],
					ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: %[1]s, uid: %q, blockOwnerDeletion: true}]}}`, owner, c.get(named(owner)).UID()))
			}
			c.patch(named(form+"-strip"), `{metadata: {finalizers: [example.com/hold]}}`)
		}

		run := w.inBackground("destroy", "-auto-approve", "-parallelism=20")
		for _, form := range forms {
			run.until("the children's deletion", func() bool {
				return c.isDeleting(named(form+"-background-child")) && c.isDeleting(named(form+"-foreground-child"))
			})
			expectEqual(t, "the owner waits for its child", c.exists(named(form+"-foreground")), true)
		}
		for _, form := range forms {
			c.patch(named(form+"-foreground-child"), `{metadata: {finalizers: null}}`)
		}
		run.ends(0)
		for _, form := range forms {
			c.expectGone(named(form+"-background"), named(form+"-foreground"), named(form+"-orphan"), named(form+"-strip"))
			expectEqual(t, "the orphan is being deleted", c.isDeleting(named(form+"-orphan-child")), false)
			expectEqual(t, "the kept object is being deleted", c.isDeleting(named(form+"-keep")), false)
		}
		expectEqual(t, "resources in the state", len(w.state().Instances), 0)
	})
}

func TestReplacementWaitsForASlowFinalizer(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		w.config(twoMaps)
		w.apply()
		var old []object.Object
		for _, name := range []string{"typed", "plain"} {
			old = append(old, c.patch(c.ref("v1", "ConfigMap", name), `{metadata: {finalizers: [example.com/slow]}}`))
		}
		run := w.inBackground("apply", "-auto-approve", "-replace=kubernetes_config_map_v1.typed", "-replace=kubernetes_manifest.plain")
		run.until("the deletions", func() bool { return c.isDeleting(old[0].Ref()) && c.isDeleting(old[1].Ref()) })
		for _, o := range old {
			c.patch(o.Ref(), `{metadata: {finalizers: null}}`)
		}
		run.ends(0)
		for _, o := range old {
			expectContains(t, w.state().JSON, c.get(o.Ref()).UID())
			expectNone(t, w.state().JSON, o.UID())
		}
	})
}

func TestStuckDeletionNamesWhatHoldsIt(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.config(`
variable "strip" { default = false }
variable "timeout" { default = "2s" }
resource "kubernetes_namespace_v1" "stuck" {
  metadata { name = "${var.namespace}-stuck" }
  timeouts { delete = var.timeout }
}
resource "kubernetes_manifest" "held" {
  manifest = {
    apiVersion = "v1", kind = "ConfigMap"
    metadata   = { name = "held", namespace = "${var.namespace}-stuck", finalizers = ["example.com/gone"] }
  }
  deletion { remove_finalizers = var.strip }
  timeouts { delete = var.timeout }
}`)
		w.apply()
		c := w.cluster
		namespace := c.ref("v1", "Namespace", c.namespace+"-stuck")
		must(t, c.Delete(t.Context(), namespace))
		eventually(t, "the namespace controller", func() bool { return strings.Contains(fmt.Sprint(c.get(namespace)), "example.com/gone") })

		output := w.fails("destroy", "-auto-approve")
		expectContains(t, errorHeaded(t, output, "Namespace "+namespace.Name+" is still being deleted"), "configmaps/held, held by example.com/gone")
		expectContains(t, errorHeaded(t, output, "held is still being deleted"), `the finalizer "example.com/gone"`, "remove_finalizers = true")
		expectEqual(t, "resources in the state", len(w.state().Instances), 2)

		w.SetVar("strip", "true")
		w.SetVar("timeout", "5m")
		expectContains(t, w.apply(), "is being deleted", "cannot be undone")
		w.destroy()
		c.expectGone(namespace)
	})
}

func TestObjectGoesWithItsKindButNotWithItsAPI(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		p, c := w.proxy(), w.cluster
		apiVersion := c.defineKind(freeForm)
		w.config(fmt.Sprintf(`
resource "kubernetes_manifest" "gadget" {
  manifest = { apiVersion = %q, kind = "Gadget", metadata = { name = "gadget", namespace = var.namespace } }
  timeouts { delete = "5s" }
}`, apiVersion))
		w.apply()
		w.run("plan", "-destroy", "-out=saved")

		// This is how the API server answers for an aggregated API with no backend.
		p.Intercept(proxy.When(func(r proxy.Request) bool { return strings.Contains(r.Path, apiVersion) },
			func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
				w.Header().Set("Audit-Id", "1")
				http.Error(w, "service unavailable", http.StatusServiceUnavailable)
			}))
		expectContains(t, w.applyFails("saved"), "Cannot delete Gadget", "503")
		expectEqual(t, "resources in the state", len(w.state().Instances), 1)

		p.Recover()
		c.remove(c.ref("apiextensions.k8s.io/v1", "CustomResourceDefinition", "gadgets."+c.namespace+".example.com"))
		w.run("destroy", "-auto-approve", "-refresh=false")
		expectEqual(t, "resources in the state", len(w.state().Instances), 0)
	})
}
