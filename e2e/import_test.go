package e2e

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/documents"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/testcluster/toolbox"
)

//go:embed testdata/running.yaml
var runningYAML string

// kubectlWays are the commands that make an object, each of which records its owners differently.
var kubectlWays = map[string][]string{"create": {"create"}, "apply": {"apply"}, "server": {"apply", "--server-side"}}

// makeRunning makes the first count objects of running.yaml, or all for 0, and leaves their text in WAY.yaml.
func (w *workspace) makeRunning(way string, count int) (refs []object.Ref) {
	w.t.Helper()
	texts := strings.Split(strings.ReplaceAll(runningYAML, "NAME", w.cluster.namespace+"-"+way), "---\n")
	if count > 0 {
		texts = texts[:count]
	}
	for i, text := range texts {
		ref := try(documents.ParseOne("running.yaml", text)).or(w.t).Ref()
		if catalog.Lookup(ref.APIVersion, ref.Kind).Namespaced {
			ref.Namespace = w.cluster.namespace
			texts[i] = strings.Replace(text, "metadata: {", "metadata: {namespace: "+ref.Namespace+", ", 1)
		}
		refs = append(refs, ref)
	}
	w.write(way+".yaml", strings.Join(texts, "---\n"))
	w.cluster.kubectl(slices.Concat(kubectlWays[way], []string{"--validate=false", "-f", filepath.Join(w.Dir, way+".yaml")})...)
	return refs
}

func currentTypeOf(ref object.Ref) string {
	kind := catalog.Lookup(ref.APIVersion, ref.Kind)
	return catalog.Types[slices.IndexFunc(catalog.Types, func(t catalog.Type) bool { return t.Kind == kind })].Name
}

func importBlock(address, id string) string {
	return fmt.Sprintf("import {\n  to = %s\n  id = %q\n}\n", address, id)
}

// substance returns each object's uid and all that it declares outside its metadata.
func (c cluster) substance(refs []object.Ref) map[string]object.Object {
	c.t.Helper()
	all := map[string]object.Object{}
	for _, ref := range refs {
		live := c.get(ref)
		live["metadata"] = live.UID()
		delete(live, "status")
		// Controllers fill these in, in their own time.
		if live["aggregationRule"] != nil {
			delete(live, "rules")
		}
		delete(live.Map("spec"), "nodeName")
		all[ref.String()] = live
	}
	return all
}

func (w *workspace) generated() string {
	w.t.Helper()
	return string(try(os.ReadFile(filepath.Join(w.Dir, "generated.tf"))).or(w.t))
}

// expectHarmlessUpdate labels every object, and checks that nothing else about it changes.
func (w *workspace) expectHarmlessUpdate(refs []object.Ref) {
	w.t.Helper()
	before := w.cluster.substance(refs)
	w.provider(fmt.Sprintf("config_path = %q\ndefault_labels = { adopted = \"yes\" }", w.cluster.Kubeconfig))
	w.apply()
	expectEqual(w.t, "the objects", w.cluster.substance(refs), before)
	for _, ref := range refs {
		expectEqual(w.t, "the label of "+ref.String(), w.cluster.get(ref).Text("metadata", "labels", "adopted"), "yes")
	}
	w.expectEmptyPlan()
}

// serverNoise is what nobody who made running.yaml wrote.
var serverNoise = []string{
	"ClusterFirst", "default-scheduler", "termination-log", "IfNotPresent", "RollingUpdate", "controller-uid", "last-applied", "kube-api-access",
	"not-ready", "divisor", "cluster_ip", "clusterIP", "node_port", "nodePort", "target_port", "targetPort", "node_name", "Filesystem", "Equivalent",
	"NonIndexed", "ThingList", "Pending", "creationTimestamp", "security_context {\n        }", "securityContext = {}",
}

func TestImportGeneratesConfigurationThatOnlyImports(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		typed, manifests := w.makeRunning("create", 0), w.makeRunning("server", 8)
		var blocks []string
		for _, ref := range typed {
			blocks = append(blocks, importBlock(currentTypeOf(ref)+".it", resource.ID(ref, catalog.Lookup(ref.APIVersion, ref.Kind))))
		}
		for _, ref := range manifests {
			blocks = append(blocks, importBlock("kubernetes_manifest."+ref.Kind, resource.ID(ref, nil)))
		}
		w.config(strings.Join(blocks, ""))
		p := w.proxy()
		output := w.run("plan", "-generate-config-out=generated.tf")
		expectContains(t, output, fmt.Sprintf("%d to import, 0 to add, 0 to change, 0 to destroy", len(typed)+len(manifests)))
		expectNone(t, output+w.generated(), "hunter2", "aHVudGVyMi")
		if w.hasCLI("1.14", "") {
			expectNone(t, w.generated(), serverNoise...)
			expectContains(t, w.generated(), "empty_dir {", `image_pull_policy = "Always"`, "replicas = 2")
		}
		w.apply()
		expectOnlyReads(t, p)
		w.expectHarmlessUpdate(slices.Concat(typed, manifests))
	})
}

const matchingConfiguration = `
locals {
  names = { for way in ["create", "apply", "server"] : way => "${var.namespace}-${way}" }
}
variable "spare" {
  type    = map(string)
  default = { spare = "label" }
}

resource "kubernetes_deployment_v1" "it" {
  for_each = local.names
  metadata {
    name      = each.value
    namespace = var.namespace
    labels    = merge({ app = each.value }, var.spare)
  }
  spec {
    replicas = 2
    selector { match_labels = { app = each.value } }
    template {
      metadata { labels = { app = each.value } }
      spec {
        container {
          name  = "web"
          image = "nginx:1.27"
          port { container_port = 80 }
          env {
            name  = "SETTINGS"
            value = "{\"b\": 1, \"a\": [true]}"
          }
          dynamic "env" {
            for_each = var.spare
            content {
              name  = "TEMPLATE"
              value = "$${not} %%{hcl}"
            }
          }
          env {
            name = "POD"
            value_from {
              field_ref { field_path = "metadata.name" }
            }
          }
          env {
            name = "LIMIT"
            value_from {
              resource_field_ref { resource = "limits.cpu" }
            }
          }
          resources { limits = { cpu = "0.5" } }
          readiness_probe {
            http_get {
              path = "/ready"
              port = 80
            }
          }
          security_context { allow_privilege_escalation = false }
          volume_mount {
            name       = "scratch"
            mount_path = "/tmp"
          }
        }
        volume {
          name = "scratch"
          empty_dir {}
        }
        volume {
          name = "settings"
          config_map { name = each.value }
        }
        volume {
          name = "all"
          projected {
            sources {
              config_map { name = each.value }
            }
            sources {
              service_account_token { path = "token" }
            }
          }
        }
      }
    }
  }
}

resource "kubernetes_stateful_set_v1" "it" {
  for_each = local.names
  metadata {
    name      = each.value
    namespace = var.namespace
  }
  spec {
    service_name = each.value
    replicas     = 0
    selector { match_labels = { db = each.value } }
    template {
      metadata { labels = { db = each.value } }
      spec {
        container {
          name  = "db"
          image = "postgres"
        }
      }
    }
    volume_claim_template {
      metadata { name = "data" }
      spec {
        access_modes = ["ReadWriteOnce"]
        resources { requests = { storage = "1Gi" } }
      }
    }
  }
}

resource "kubernetes_job_v1" "it" {
  for_each = local.names
  metadata {
    name      = each.value
    namespace = var.namespace
  }
  spec {
    template {
      metadata {}
      spec {
        container {
          name  = "once"
          image = "busybox:1.36"
          env {
            name = "LIMIT"
            value_from {
              resource_field_ref { resource = "limits.cpu" }
            }
          }
          env {
            name  = "SETTINGS"
            value = "[1, 2]"
          }
        }
      }
    }
  }
}

resource "kubernetes_service_v1" "it" {
  for_each = local.names
  metadata {
    name      = each.value
    namespace = var.namespace
  }
  spec {
    type     = "NodePort"
    selector = { app = each.value }
    port { port = 80 }
  }
}

resource "kubernetes_secret_v1" "it" {
  for_each = local.names
  metadata {
    name      = each.value
    namespace = var.namespace
  }
  data        = { password = "hunter2-hunter2" }
  binary_data = { for key in keys(var.spare) : "binary" => "/wD/" }
}

resource "kubernetes_persistent_volume_claim_v1" "it" {
  for_each = local.names
  metadata {
    name      = each.value
    namespace = var.namespace
  }
  spec {
    access_modes = ["ReadWriteOnce"]
    resources { requests = { storage = "1024Mi" } }
  }
}

resource "kubernetes_pod_v1" "it" {
  for_each = local.names
  metadata {
    name      = each.value
    namespace = var.namespace
  }
  spec {
    container {
      name  = "app"
      image = "nginx:1.27"
    }
    toleration {
      key      = "spot"
      operator = "Exists"
    }
  }
}

resource "kubernetes_role_binding_v1" "it" {
  for_each = local.names
  metadata {
    name      = each.value
    namespace = var.namespace
  }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "Role"
    name      = each.value
  }
  subject {
    kind = "User"
    name = "ada"
  }
  subject {
    kind      = "ServiceAccount"
    name      = each.value
    namespace = "default"
  }
}
`

func TestImportWithMatchingBlocks(t *testing.T) {
	w := onlyUnder(t, toolbox.Terraform)
	var refs []object.Ref
	config, respelt := matchingConfiguration, map[string]string{}
	for way := range kubectlWays {
		for _, ref := range w.makeRunning(way, 8) {
			refs = append(refs, ref)
			config += importBlock(fmt.Sprintf("%s.it[%q]", currentTypeOf(ref), way), ref.Namespace+"/"+ref.Name)
		}
		// Its empty metadata block is the one thing that the object cannot tell.
		respelt[fmt.Sprintf("kubernetes_job_v1.it[%q]", way)] = "update"
	}
	w.config(config)
	p := w.proxy()
	w.expectActions(respelt)
	w.apply()
	expectOnlyReads(t, p)

	w.SetVar("spare", "{}")
	w.apply()
	for way := range kubectlWays {
		name := w.cluster.namespace + "-" + way
		deployment := w.cluster.get(w.cluster.deployment(name))
		expectEqual(t, way+": labels", deployment.Map("metadata", "labels"), object.Object{"app": name})
		expectEqual(t, way+": variables", len(firstContainer(deployment).Items("env")), 3)
		expectEqual(t, way+": keys", len(w.cluster.get(w.cluster.ref("v1", "Secret", name)).Map("data")), 1)
	}
	w.expectHarmlessUpdate(refs)
}

func TestImportWithMatchingManifests(t *testing.T) {
	w := onlyUnder(t, toolbox.OpenTofu)
	var refs []object.Ref
	config := []string{`
resource "kubernetes_manifest" "it" {
  for_each = merge([for way in ["create", "apply", "server"] : {
    for text in split("---\n", file("${way}.yaml")) : "${way} ${yamldecode(text).kind}" => text
  }]...)
  manifest = yamldecode(each.value)
}
`}
	for way := range kubectlWays {
		for _, ref := range w.makeRunning(way, 8) {
			refs = append(refs, ref)
			config = append(config, importBlock(fmt.Sprintf(`kubernetes_manifest.it["%s %s"]`, way, ref.Kind), resource.ID(ref, nil)))
		}
	}
	w.config(strings.Join(config, ""))
	p := w.proxy()
	plan := w.plan()
	for address, action := range plan.Actions() {
		// kubectl apply keeps the document itself, so only a Secret's values are news.
		if action != "update" || strings.Contains(address, `"apply`) && !strings.Contains(address, "Secret") {
			t.Errorf("%s: %s\n%s", address, action, plan.Text)
		}
	}
	w.apply(plan.File)
	expectOnlyReads(t, p)
	w.expectHarmlessUpdate(refs)
}

func TestImportLeavesWhatControllersAdd(t *testing.T) {
	w := onlyUnder(t, toolbox.OpenTofu)
	c := w.cluster
	c.kubectl("create", "configmap", "mine", "--from-literal=a=1", "--from-literal=b=2", "--from-literal=c=3")
	c.as("injector").patch(c.ref("v1", "ConfigMap", "mine"), `{data: {ca.crt: theirs}}`)
	c.as("helm").put(`{apiVersion: v1, kind: ConfigMap, metadata: {name: chart}, data: {a: "1", b: "2"}}`)
	c.as("kubectl-edit").patch(c.ref("v1", "ConfigMap", "chart"), `{data: {c: "3"}}`)
	w.config(`
resource "kubernetes_config_map_v1" "it" {
  for_each = toset(["mine", "chart"])
  metadata {
    name      = each.key
    namespace = var.namespace
  }
  data = { a = 1, b = 2, c = 3 }
}
` + importBlock(`kubernetes_config_map_v1.it["mine"]`, c.namespace+"/mine") + importBlock(`kubernetes_config_map_v1.it["chart"]`, c.namespace+"/chart"))
	expectContains(t, w.run("plan"), "2 to import, 0 to add, 0 to change, 0 to destroy")
}

func TestImportNeverEmptiesOrReplacesASecret(t *testing.T) {
	w := onlyUnder(t, toolbox.OpenTofu)
	w.needsCLI("1.11", "1.11")
	c := w.cluster
	sealed := c.put(`{apiVersion: v1, kind: Secret, metadata: {name: sealed}, immutable: true, stringData: {password: hunter2-hunter2}}`)
	plain := c.put(`{apiVersion: v1, kind: Secret, metadata: {name: plain, labels: {team: shop}}, stringData: {old: value}}`).Ref()
	w.provider(fmt.Sprintf("config_path = %q\ndefault_labels = { team = \"shop\" }", c.Kubeconfig))
	w.config(`
variable "data" {
  type    = map(string)
  default = null
}
resource "kubernetes_secret_v1" "sealed" {
  metadata {
    name      = "sealed"
    namespace = var.namespace
  }
  immutable        = true
  data_wo          = { password = "hunter2-hunter2" }
  data_wo_revision = 1
}
resource "kubernetes_secret_v1" "plain" {
  metadata {
    name      = "plain"
    namespace = var.namespace
  }
  data = var.data
}
` + importBlock("kubernetes_secret_v1.sealed", c.namespace+"/sealed") + importBlock("kubernetes_secret_v1.plain", c.namespace+"/plain"))
	expectContains(t, w.apply(), "2 imported, 0 added, 1 changed, 0 destroyed")
	expectEqual(t, "the sealed Secret", c.get(sealed.Ref()).UID(), sealed.UID())
	expectNone(t, w.state().JSON, "hunter2")
	expectEqual(t, "the unclaimed values", c.get(plain).Map("data"), object.Object{"old": "dmFsdWU="})

	w.apply("-var", `data={new="value"}`)
	expectEqual(t, "the claimed values", c.get(plain).Map("data"), object.Object{"new": "dmFsdWU="})
	w.expectActions(map[string]string{"kubernetes_secret_v1.plain": "update"})
}

func TestImportFromANamedCluster(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		here, there := w.cluster, w.cluster.second()
		here.put(`{apiVersion: v1, kind: ConfigMap, metadata: {name: it}, data: {at: here}}`)
		there.put(`{apiVersion: v1, kind: ConfigMap, metadata: {name: it}, data: {at: there}}`)
		w.provider(fmt.Sprintf("config_path = %q\nclusters = { \"arn:aws:eks:cluster/prod\" = { config_path = %q } }", here.Kubeconfig, there.Kubeconfig))
		const config = `
resource "kubernetes_config_map_v1" "it" {
  cluster = "arn:aws:eks:cluster/prod"
  metadata {
    name      = "it"
    namespace = var.namespace
  }
  data = { at = "there" }
}
`
		id := "arn:aws:eks:cluster/prod//" + here.namespace + "/it"
		w.config(config + importBlock("kubernetes_config_map_v1.it", here.namespace+"/it"))
		expectContains(t, w.fails("plan"), "is imported from another cluster than its resource names", id)

		w.config(config)
		w.importAs("kubernetes_config_map_v1.it", id)
		w.expectEmptyPlan()

		if w.hasCLI("1.12", "1.12") {
			w.write("identity.tf", fmt.Sprintf(`
import {
  to       = kubernetes_config_map_v1.by_identity
  identity = { namespace = %[1]q, name = "it" }
}
import {
  to       = kubernetes_manifest.by_identity
  identity = { api_version = "v1", kind = "ConfigMap", namespace = %[1]q, name = "it", cluster = "arn:aws:eks:cluster/prod" }
}`, here.namespace))
			expectContains(t, w.run("plan", "-generate-config-out=generated.tf"), "2 to import, 0 to add, 0 to change, 0 to destroy")
			expectContains(t, w.generated(), `at = "here"`, `at = "there"`, `cluster `)
		}
	})
}

func TestImportErrors(t *testing.T) {
	w := onlyUnder(t, toolbox.Terraform)
	var config, wanted []string
	for i, c := range []struct{ resource, id, want string }{
		{"config_map_v1", "web", `"web" does not have the form "NAMESPACE/NAME"`},
		{"config_map_v1", "a/b/c", `"a/b/c" does not have the form`},
		{"config_map_v1", "default/absent", "Cannot import ConfigMap default/absent from"},
		{"config_map_v1", "default/a?b#c", "Cannot import ConfigMap default/a?b#c from"},
		{"config_map_v1", "nowhere//default/web", `"nowhere"`},
		{"namespace_v1", "a/b", `"a/b" does not have the form "NAME"`},
		{"manifest", "shop/web", `does not have the form "apiVersion=VERSION,kind=KIND,name=NAME,namespace=NAMESPACE"`},
		{"manifest", "apiVersion=v1,kind=configmap,name=web", `It does serve "ConfigMap"`},
		{"manifest", "name=absent,kind=Secret,apiVersion=v1", "Cannot import Secret default/absent from"},
	} {
		config = append(config, importBlock(fmt.Sprintf("kubernetes_%s.it%d", c.resource, i), c.id))
		wanted = append(wanted, c.want)
	}
	w.config(strings.Join(config, ""))
	expectContains(t, w.fails("plan", "-generate-config-out=generated.tf"), wanted...)
}
