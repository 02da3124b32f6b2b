package e2e

import (
	"fmt"
	"strings"
	"testing"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster/tfcli"
	"hawser.local/hawser/internal/testcluster/toolbox"
)

// The same four objects in each way of writing them. While var.spare is set, each has a field to remove.
const (
	movingYAML = `
variable "spare" { default = true }
locals {
  yaml = {
    deployment = <<-YAML
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: it, namespace: ${var.namespace}}
      spec:
        replicas: 2
        selector: {matchLabels: {app: it}}
        template:
          metadata: {labels: {app: it}}
          spec:
            containers:
              - {name: web, image: "nginx:1.27", resources: {limits: {cpu: 500m}}, ${var.spare ? "workingDir: /spare" : ""}}
    YAML
    service = <<-YAML
      apiVersion: v1
      kind: Service
      metadata: {name: it, namespace: ${var.namespace}}
      spec: {selector: {app: it, ${var.spare ? "spare: x" : ""}}, ports: [{port: 80, targetPort: 8080}]}
    YAML
    secret = <<-YAML
      apiVersion: v1
      kind: Secret
      metadata: {name: it, namespace: ${var.namespace}}
      stringData: {password: hunter2-hunter2, ${var.spare ? "spare: x" : ""}}
    YAML
    namespace = <<-YAML
      apiVersion: v1
      kind: Namespace
      metadata: {name: ${var.namespace}-moving, labels: {a: b, ${var.spare ? "spare: x" : ""}}}
    YAML
  }
}
`
	movingTyped = `
resource "kubernetes_deployment_v1" "it" {
  metadata {
    name      = "it"
    namespace = var.namespace
  }
  spec {
    replicas = 2
    selector { match_labels = { app = "it" } }
    template {
      metadata { labels = { app = "it" } }
      spec {
        container {
          name        = "web"
          image       = "nginx:1.27"
          working_dir = var.spare ? "/spare" : null
          resources { limits = { cpu = "500m" } }
        }
      }
    }
  }
}
resource "kubernetes_service_v1" "it" {
  metadata {
    name      = "it"
    namespace = var.namespace
  }
  spec {
    selector = merge({ app = "it" }, var.spare ? { spare = "x" } : {})
    port {
      port        = 80
      target_port = 8080
    }
  }
}
resource "kubernetes_secret_v1" "it" {
  metadata {
    name      = "it"
    namespace = var.namespace
  }
  data = merge({ password = "hunter2-hunter2" }, var.spare ? { spare = "x" } : {})
}
resource "kubernetes_namespace_v1" "it" {
  metadata {
    name   = "${var.namespace}-moving"
    labels = merge({ a = "b" }, var.spare ? { spare = "x" } : {})
  }
}
`
)

// movingForm is one way to write an object: the form of its address, in which KIND stands for the kind.
type movingForm string

const (
	asUnversioned movingForm = "kubernetes_KIND.it"
	asTyped       movingForm = "kubernetes_KIND_v1.it"
	asManifest    movingForm = "kubernetes_manifest.KIND"
	asKubectl     movingForm = "kubectl_manifest.KIND"
)

// moving has the form of each kind.
type moving map[string]movingForm

// mixed gives the Deployment and the Secret the first form, and the other two objects the second.
func mixed(first, second movingForm) moving {
	return moving{"deployment": first, "secret": first, "service": second, "namespace": second}
}

func (m moving) address(kind string) string { return strings.ReplaceAll(string(m[kind]), "KIND", kind) }

func (m moving) config() string {
	config := []string{movingYAML}
	for kind, form := range m {
		switch form {
		case asManifest:
			config = append(config, fmt.Sprintf("resource \"kubernetes_manifest\" %[1]q { manifest = yamldecode(local.yaml.%[1]s) }\n", kind))
		case asKubectl:
			config = append(config, fmt.Sprintf("resource \"kubectl_manifest\" %[1]q {\n  yaml_body = local.yaml.%[1]s\n  server_side_apply = %t\n}\n", kind, kind == "service"))
		default:
			_, body, _ := strings.Cut(movingTyped, "kubernetes_"+kind+"_v1")
			body, _, _ = strings.Cut(body, "\nresource ")
			config = append(config, `resource "`+strings.TrimSuffix(m.address(kind), ".it")+body+"\n")
		}
	}
	return strings.Join(config, "")
}

func movedBlock(from, to string) string {
	return fmt.Sprintf("moved {\n  from = %s\n  to = %s\n}\n", from, to)
}

// move moves the objects, and checks that nothing is written. Only the given resources may show an update.
func (w *workspace) move(from, to moving, respelt ...string) {
	w.t.Helper()
	config := []string{to.config()}
	for kind := range to {
		config = append(config, movedBlock(from.address(kind), to.address(kind)))
	}
	w.config(strings.Join(config, ""))
	p := w.proxy()
	plan := w.plan()
	want := map[string]string{}
	for _, kind := range respelt {
		want[to.address(kind)] = "update"
	}
	if got := plan.Actions(); fmt.Sprint(got) != fmt.Sprint(want) {
		w.t.Errorf("the plan is %v, want %v:\n%s", got, want, plan.Text)
	}
	expectNone(w.t, plan.Text, "aHVudGVyMi")
	w.apply(plan.File)
	expectOnlyReads(w.t, p)
}

// expectSpareToGo removes a field from each moved object, and checks that nothing else changes.
func (w *workspace) expectSpareToGo() {
	w.t.Helper()
	c := w.cluster
	w.expectEmptyPlan()
	namespace := object.Ref{APIVersion: "v1", Kind: "Namespace", Name: c.namespace + "-moving"}
	refs := []object.Ref{c.deployment("it"), c.ref("v1", "Service", "it"), c.ref("v1", "Secret", "it")}
	want := c.substance(refs)
	delete(firstContainer(want[refs[0].String()]), "workingDir")
	delete(want[refs[1].String()].Map("spec", "selector"), "spare")
	delete(want[refs[2].String()].Map("data"), "spare")
	w.SetVar("spare", "false")
	w.apply()
	expectEqual(w.t, "the objects", c.substance(refs), want)
	expectEqual(w.t, "the label", c.get(namespace).Get("metadata", "labels", "spare"), nil)
	w.expectEmptyPlan()
}

func TestMoveBetweenOwnTypes(t *testing.T) {
	forEachCLI(t, func(_ *testing.T, w *workspace) {
		w.needsCLI("1.8", "1.10")
		first, second := mixed(asUnversioned, asManifest), mixed(asTyped, asUnversioned)
		w.config(first.config())
		w.apply()
		// A manifest never reported this, so a move must not undo it.
		w.cluster.kubectl("annotate", "service", "it", "by=hand")
		w.move(first, second)
		w.move(second, mixed(asManifest, asManifest), "secret")
		w.expectSpareToGo()
	})
}

func TestMoveFromKubectlManifest(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.needsCLI("1.8", "1.10")
		must(t, w.Use(try(tfcli.Kubectl(t.Context())).or(t)))
		w.write("kubectl.tf", fmt.Sprintf("provider \"kubectl\" { config_path = %q }", w.cluster.Kubeconfig))
		from := mixed(asKubectl, asKubectl)
		w.config(from.config())
		w.apply()
		// Between them, the two CLIs move each object to each form.
		if w.cli == toolbox.Terraform {
			w.move(from, mixed(asManifest, asTyped), "secret")
		} else {
			w.move(from, mixed(asTyped, asManifest))
		}
		w.expectSpareToGo()
	})
}

func TestMoveFromTheIncumbent(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.needsCLI("1.8", "1.10")
		from := moving{"deployment": asUnversioned, "secret": asUnversioned, "service": asManifest, "namespace": asUnversioned}
		must(t, w.Use(incumbent(t)))
		w.config(from.config())
		w.apply()
		if w.cli == toolbox.Terraform {
			// The moved blocks alone change the provider. The old one loses its block, and is configured by the environment.
			w.Env["KUBE_CONFIG_PATH"] = w.cluster.Kubeconfig
			must(t, w.Use(hawser(t)))
			w.move(from, mixed(asManifest, asTyped), "secret")
		} else {
			// OpenTofu would look for the old one under its own registry's name, which the mirror lacks.
			w.switchTo(hawser(t))
			w.move(from, mixed(asTyped, asTyped))
		}
		w.expectSpareToGo()
	})
}

func TestMoveBetweenAPIVersions(t *testing.T) {
	w := onlyUnder(t, toolbox.OpenTofu)
	w.needsCLI("1.8", "1.10")
	autoscaler := func(version, target string) string {
		return fmt.Sprintf(`
resource "kubernetes_horizontal_pod_autoscaler%s" "it" {
  metadata {
    name      = "it"
    namespace = var.namespace
  }
  spec {
    max_replicas = 3
    scale_target_ref {
      api_version = "apps/v1"
      kind        = "Deployment"
      name        = "absent"
    }
    %s
  }
}
`, version, target)
	}
	const short, long = "target_cpu_utilization_percentage = 60", `metric {
      type = "Resource"
      resource {
        name = "cpu"
        target {
          type                = "Utilization"
          average_utilization = 60
        }
      }
    }`
	address := func(version string) string { return "kubernetes_horizontal_pod_autoscaler" + version + ".it" }
	w.config(autoscaler("", short))
	w.apply()
	p := w.proxy()
	w.config(autoscaler("_v2", long) + movedBlock(address(""), address("_v2")))
	expectContains(t, w.run("plan"), "0 to add, 0 to change, 0 to destroy")
	w.config(autoscaler("_v1", short) + movedBlock(address(""), address("_v1")))
	expectContains(t, w.apply(), "0 added, 0 changed, 0 destroyed")
	w.config(autoscaler("_v2", long) + movedBlock(address("_v1"), address("_v2")))
	expectContains(t, w.apply(), "0 added, 0 changed, 0 destroyed")

	w.config(`resource "kubernetes_config_map_v1" "it" {
  metadata { name = "it" }
}
` + movedBlock(address("_v2"), "kubernetes_config_map_v1.it"))
	expectContains(t, w.fails("plan"), "Cannot move from kubernetes_horizontal_pod_autoscaler_v2", "this type is for ConfigMap objects")
	expectOnlyReads(t, p)
}

func TestMoveCarriesKubectlArguments(t *testing.T) {
	w := onlyUnder(t, toolbox.Terraform)
	w.needsCLI("1.8", "1.10")
	c := w.cluster
	must(t, w.Use(try(tfcli.Kubectl(t.Context())).or(t)))
	w.write("kubectl.tf", fmt.Sprintf("provider \"kubectl\" { config_path = %q }", c.Kubeconfig))
	w.config(`
resource "kubectl_manifest" "it" {
  for_each           = toset(["manifest", "typed"])
  yaml_body          = "{apiVersion: v1, kind: ConfigMap, metadata: {name: ${each.key}}, data: {count: '1'}}"
  override_namespace = var.namespace
  apply_only         = true
  ignore_fields      = ["data.count"]
}`)
	w.apply()
	for _, name := range []string{"manifest", "typed"} {
		c.as("counter").patch(c.ref("v1", "ConfigMap", name), `{data: {count: "2"}}`)
	}
	w.config(`
resource "kubernetes_manifest" "it" {
  manifest        = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "manifest", namespace = var.namespace }, data = { count = "1" } }
  computed_fields = ["data.count"]
  deletion { keep = true }
}
resource "kubernetes_config_map_v1" "it" {
  metadata {
    name      = "typed"
    namespace = var.namespace
  }
  data = { count = "1" }
  deletion { keep = true }
  lifecycle { ignore_changes = [data] }
}
` + movedBlock(`kubectl_manifest.it["manifest"]`, "kubernetes_manifest.it") + movedBlock(`kubectl_manifest.it["typed"]`, "kubernetes_config_map_v1.it"))
	expectContains(t, w.apply(), "0 added, 0 changed, 0 destroyed")
}
