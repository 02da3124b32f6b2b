package e2e

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"hawser.local/hawser/internal/object"
)

func TestThePlanFailsInTheUsersSpelling(t *testing.T) {
	const config = `
locals { bad = %t }
resource "kubernetes_deployment_v1" "app" {
  for_each = { limit = 1, selector = 2, port = 3 }
  metadata {
    name      = each.key
    namespace = var.namespace
  }
  spec {
    replicas = 0
    selector { match_labels = { app = "a" } }
    template {
      metadata { labels = { app = local.bad && each.key == "selector" ? "b" : "a" } }
      spec {
        container {
          name  = "web"
          image = "web:1"
          port { container_port = local.bad && each.key == "port" ? 70000 : 80 }
          resources {
            limits   = { cpu = "1" }
            requests = { cpu = local.bad && each.key == "limit" ? "2" : "1" }
          }
        }
      }
    }
  }
}
resource "kubernetes_manifest" "service" {
  for_each = { port = { port = local.bad ? 70000 : 80 }, typo = { port = 80, (local.bad ? "targetport" : "targetPort") = 80 } }
  manifest = { apiVersion = "v1", kind = "Service", metadata = { name = each.key, namespace = var.namespace }, spec = { ports = [each.value] } }
}`
	forEachCLI(t, func(t *testing.T, w *workspace) {
		expectFailure := func() {
			t.Helper()
			w.config(fmt.Sprintf(config, true))
			expectContains(t, w.fails("plan"),
				"spec[0].template[0].spec[0].container[0].resources[0].requests: ", "must be less than or equal to cpu limit",
				"spec[0].template[0].metadata[0].labels: ", "does not match template",
				"spec[0].template[0].spec[0].container[0].port[0].container_port: ", "must be between 1 and 65535",
				"manifest.spec.ports[0].port: ", "manifest.spec.ports[0].targetport: The cluster does not know this field",
				"Deployment "+w.cluster.namespace+"/port")
		}
		expectFailure()
		w.config(fmt.Sprintf(config, false))
		w.apply()
		expectFailure()
	})
}

func TestBadInputIsNamedWithoutACluster(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.provider(`
host                   = "https://127.0.0.1:1"
cluster_ca_certificate = "not PEM"
ignore_labels          = ["("]`)
		w.config(`
resource "kubernetes_pod_v1" "pod" {
  metadata {}
  spec {
    security_context { run_as_user = "root" }
    container {
      name = "app"
      resources { limits = { memory = "1 GB" } }
    }
    volume {
      name = "v"
      secret { default_mode = 644 }
    }
  }
  timeouts { create = "soon" }
}
resource "kubernetes_secret_v1" "secret" {
  metadata { name = "s" }
  binary_data = { key = "not base64 canary" }
}
resource "kubernetes_manifest" "text" { manifest = "kind: Pod" }
resource "kubernetes_manifest" "nameless" { manifest = { apiVersion = "v1", kind = "ConfigMap", metadata = {} } }
resource "kubernetes_manifest" "waiting" {
  manifest = { apiVersion = "v1", kind = "Namespace", metadata = { name = "n" } }
  wait { fields = { "status.phase" = "(" } }
}`)
		expectContains(t, w.fails("validate"), "Invalid cluster_ca_certificate", "Invalid ignore_labels[0]")
		w.provider("")
		expectContains(t, w.fails("validate"),
			"Invalid metadata[0]", "Invalid spec[0].security_context[0].run_as_user", `Invalid spec[0].container[0].resources[0].limits["memory"]`,
			"Invalid spec[0].volume[0].secret[0].default_mode", "Invalid timeouts.create", `Invalid binary_data["key"]`,
			"Decode YAML first", "It has no metadata.name", "It has no metadata.namespace", `Invalid wait[0].fields["status.phase"]`)
	})
}

func TestWhatTheRunMayChangeOnlyWarns(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		apiVersion := c.defineKind(`{type: object, properties: {size: {type: integer, maximum: 5}}}`)
		c.admit("configmaps", "apiVersion: v1\nkind: ConfigMap", func(o object.Object) (string, string) {
			if o.Ref().Name == "denied" {
				return "", "not on a Friday"
			}
			return "", ""
		})
		port := c.put(`{apiVersion: v1, kind: Service, metadata: {name: old}, spec: {type: NodePort, ports: [{port: 80}]}}`).Items("spec", "ports")[0]["nodePort"]
		p := w.proxy()
		var mu sync.Mutex
		var bodies strings.Builder
		p.Intercept(func(response http.ResponseWriter, r *http.Request, cluster http.Handler) {
			body, _ := io.ReadAll(r.Body)
			mu.Lock()
			bodies.Write(body)
			mu.Unlock()
			r.Body = io.NopCloser(strings.NewReader(string(body)))
			cluster.ServeHTTP(response, r)
		})
		w.config(fmt.Sprintf(`
resource "kubernetes_manifest" "all" {
  for_each = {
    denied = { apiVersion = "v1", kind = "ConfigMap" }
    big    = { apiVersion = %q, kind = "Gadget", spec = { size = 6 } }
    taken  = { apiVersion = "v1", kind = "Service", spec = { type = "NodePort", ports = [{ port = 80, nodePort = %d }] } }
    old    = { apiVersion = "v1", kind = "Endpoints" }
    absent = { apiVersion = "later.example.com/v1", kind = "Later" }
    login  = { apiVersion = "v1", kind = "Secret", type = "kubernetes.io/dockerconfigjson", stringData = { ".dockerconfigjson" = "{\"canary\":1}" } }
  }
  manifest = merge(each.value, { metadata = { name = each.key, namespace = var.namespace } })
}`, apiVersion, port))
		output := w.run("plan", "-json")
		expectContains(t, output, "not on a Friday", "manifest.spec.size", "already allocated")
		expectNone(t, output, `"severity":"error"`)
		expectOnlyReads(t, p)
		mu.Lock()
		defer mu.Unlock()
		expectContains(t, bodies.String(), ".dockerconfigjson")
		expectNone(t, bodies.String(), "canary", "eyJjYW5hcnki")
	})
}

func TestTheServersWarningsAreShown(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.config(`
resource "kubernetes_pod_v1" "pod" {
  metadata {
    name      = "pod"
    namespace = var.namespace
  }
  spec {
    node_selector = { "beta.kubernetes.io/os" = "linux" }
    container {
      name  = "app"
      image = "app:1"
    }
  }
}`)
		expectContains(t, w.run("plan"), "The cluster warns about Pod", "deprecated since v1.14")
	})
}
