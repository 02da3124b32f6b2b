package e2e

import (
	"fmt"
	"strings"
	"testing"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster/tfcli"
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

// movingForm is one way to write the objects. In its address and block, KIND stands for each of them.
type movingForm struct{ address, block, whole string }

var (
	asUnversioned = movingForm{address: "kubernetes_KIND.it", whole: strings.ReplaceAll(movingTyped, "_v1", "")}
	asTyped       = movingForm{address: "kubernetes_KIND_v1.it", whole: movingTyped}
	asManifest    = movingForm{address: "kubernetes_manifest.KIND", block: `resource "kubernetes_manifest" "KIND" { manifest = yamldecode(local.yaml.KIND) }`}
	asKubectl     = movingForm{address: "kubectl_manifest.KIND", block: `resource "kubectl_manifest" "KIND" {
  yaml_body         = local.yaml.KIND
  server_side_apply = "KIND" == "service"
  wait_for_rollout  = false
}`}
)

func forEachMovingKind(text string) (all string) {
	for _, kind := range []string{"deployment", "service", "secret", "namespace"} {
		all += strings.ReplaceAll(text, "KIND", kind) + "\n"
	}
	return all
}

func (f movingForm) config() string { return movingYAML + f.whole + forEachMovingKind(f.block) }

func movedBlock(from, to string) string {
	return fmt.Sprintf("moved {\n  from = %s\n  to = %s\n}\n", from, to)
}

// move moves the objects, and checks that nothing is written. Only the given resources may show an update.
func (w *workspace) move(from, to movingForm, respelt ...string) {
	w.t.Helper()
	w.config(to.config() + forEachMovingKind(movedBlock(from.address, to.address)))
	p := w.proxy()
	plan := w.plan()
	want := map[string]string{}
	for _, kind := range respelt {
		want[strings.ReplaceAll(to.address, "KIND", kind)] = "update"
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
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.needsCLI("1.8", "1.10")
		w.config(asUnversioned.config())
		w.apply()
		w.move(asUnversioned, asTyped)
		w.move(asTyped, asManifest, "secret")
		w.expectSpareToGo()
		w.SetVar("spare", "true")
		w.apply()
		w.cluster.kubectl("annotate", "deployment", "it", "by=hand")
		w.move(asManifest, asUnversioned)
		w.expectSpareToGo()
	})
}

func TestMoveFromOtherProviders(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		from, to movingForm
		respelt  []string
	}{
		"kubectl to manifest":         {asKubectl, asManifest, []string{"secret"}},
		"kubectl to typed":            {asKubectl, asTyped, nil},
		"incumbent to versioned":      {asUnversioned, asTyped, nil},
		"incumbent to manifest":       {asTyped, asManifest, []string{"secret"}},
		"incumbent manifest to typed": {asManifest, asTyped, nil},
	} {
		t.Run(name, func(t *testing.T) {
			forEachCLI(t, func(t *testing.T, w *workspace) {
				w.needsCLI("1.8", "1.10")
				config := c.from.config()
				if c.from == asKubectl {
					must(t, w.Use(try(tfcli.Kubectl(t.Context())).or(t)))
					w.write("kubectl.tf", fmt.Sprintf("provider \"kubectl\" { config_path = %q }", w.cluster.Kubeconfig))
				} else {
					must(t, w.Use(incumbent(t)))
					// hashicorp/kubernetes cannot apply stringData.
					config = strings.NewReplacer("stringData", "data", "password: hunter2-hunter2, ${var.spare ? \"spare: x",
						"password: aHVudGVyMi1odW50ZXIy, ${var.spare ? \"spare: eA==").Replace(config)
				}
				w.config(config)
				w.apply()
				switch {
				case c.from == asUnversioned:
					// The moved blocks alone change the provider. The old one loses its block, and is configured by the environment.
					w.Env["KUBE_CONFIG_PATH"] = w.cluster.Kubeconfig
					must(t, w.Use(hawser(t)))
				case c.from != asKubectl:
					w.switchTo(hawser(t))
				}
				w.move(c.from, c.to, c.respelt...)
				w.expectSpareToGo()
			})
		})
	}
}

func TestMoveBetweenAPIVersions(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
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
		w.expectActions(map[string]string{})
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
	})
}
