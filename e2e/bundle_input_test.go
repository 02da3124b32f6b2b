package e2e

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster/toolbox"
)

func TestBundleReadsWhatKubectlReads(t *testing.T) {
	w := onlyUnder(t, toolbox.Terraform)
	c := w.cluster
	plain := func(name string) string {
		return "# Only a comment.\n---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\ndata:\n  a: &text |\n    é\n  b: *text\n---\n"
	}
	powerShell := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(strings.ReplaceAll(plain("utf16"), "\n", "\r\n"))) {
		powerShell = binary.LittleEndian.AppendUint16(powerShell, unit)
	}
	hook := func(name string) string {
		return `{apiVersion: v1, kind: ConfigMap, metadata: {name: ` + name + `, annotations: {helm.sh/hook: ` + name + `}}}`
	}
	w.write("manifests/utf16.yaml", string(powerShell))
	w.bundleFile("clean.yaml", plain("clean"))
	w.bundleFile("bom.yaml", "\ufeff"+strings.ReplaceAll(plain("bom"), "\n", "\r\n"))
	w.bundleFile("lists.yaml",
		`{apiVersion: v1, kind: List, items: [`+bundledMap("listed", "")+`]}`,
		`{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleList, items: [{metadata: {name: listed}}]}`)
	w.bundleFile("stream.json", `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "json-1"}}{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "json-2"}}`)
	w.bundleFile("large.yaml", bundledMap("large", "text: "+strings.Repeat("x", 300_000)),
		strings.Replace(bundledDefinition("Widget", "Namespaced"), "openAPIV3Schema: {", "openAPIV3Schema: {description: "+strings.Repeat("x", 1_000_000)+", ", 1),
		`{apiVersion: NS.example.com/v1beta1, kind: Widget, metadata: {name: exact}, spec: {count: 9007199254740993}}`)
	w.bundleFile("chart.yaml", hook("pre-install"), hook("test"), hook("post-delete"))
	w.bundleFile("overlay/kustomization.yaml", "namePrefix: built-\nresources: [map.yaml]")
	w.bundleFile("overlay/map.yaml", bundledMap("map", ""))
	w.bundleOfFiles("")
	expectContains(t, w.apply(), "Helm hooks are left out", "ConfigMap test (test)", "ConfigMap post-delete (post-delete)")
	expectEqual(t, "objects", w.bundleKeys(bundleAddress), []string{
		"ConfigMap/NS/bom", "ConfigMap/NS/built-map", "ConfigMap/NS/clean", "ConfigMap/NS/json-1", "ConfigMap/NS/json-2", "ConfigMap/NS/large",
		"ConfigMap/NS/listed", "ConfigMap/NS/pre-install", "ConfigMap/NS/utf16", "CustomResourceDefinition.apiextensions.k8s.io/widgets.NS.example.com",
		"Role.rbac.authorization.k8s.io/NS/listed", "Widget.NS.example.com/NS/exact",
	})
	for _, name := range []string{"clean", "bom", "utf16"} {
		expectEqual(t, name, c.get(c.ref("v1", "ConfigMap", name)).Map("data"), object.Object{"a": "é\n", "b": "é\n"})
	}
	expectEqual(t, "count", c.get(c.ref(c.namespace+".example.com/v1beta1", "Widget", "exact")).Get("spec", "count"), any(int64(9007199254740993)))
	if size := len(w.state().JSON); size > 10_000 {
		t.Errorf("the state has %d bytes", size)
	}
	w.expectEmptyPlan()
}

func TestBundleRefusesBadInput(t *testing.T) {
	w := onlyUnder(t, toolbox.Terraform)
	p := w.proxy()
	w.write("empty/README.md", "No object.")
	w.write("broken.yaml", bundledMap("a", "")+"\n---\nkind: Secret\ndata: {password: canary-4k1x\n")
	cases := [][2]string{
		{`paths = ["missing"]`, "missing: no such file"},
		{`paths = ["empty"]`, "empty: it holds no Kubernetes object"},
		{`paths = ["broken.yaml"]`, "broken.yaml, document 2, line"},
		{fmt.Sprintf(`yaml = [%q]`, bundledMap("a", "")), "ConfigMap a has no metadata.namespace"},
		{fmt.Sprintf("namespace = \"x\"\nyaml = [%q, %q]", bundledMap("a", ""), bundledMap("a", "b: c")), "yaml[1], document 1, line 1: ConfigMap x/a is given twice"},
		{`manifests = [{ apiVersion = "v1", kind = "Pod", metadata = { generateName = "a-" } }]`, "manifests[0]: the Pod has no metadata.name"},
		{`manifests = ["kind: Pod"]`, "manifests[0]: this is not an object"},
		{fmt.Sprintf("namespace = var.namespace\nyaml = [%q]", bundledDeployment("web", "image: a, imagee: b")), "containers[0].imagee: The cluster does not know this field"},
	}
	var config strings.Builder
	for i, c := range cases {
		fmt.Fprintf(&config, "resource \"kubernetes_bundle\" \"case%d\" {\nname = \"case%[1]d\"\n%s\n}\n", i, c[0])
	}
	w.config(config.String())
	output := w.fails("plan")
	for _, c := range cases {
		expectContains(t, output, c[1])
	}
	expectNone(t, output, "canary-4k1x")
	expectOnlyReads(t, p)

	w.config(`resource "kubernetes_bundle" "app" { name = "no spaces" }`)
	expectContains(t, w.fails("validate"), "cannot be a label's value", "The bundle has no input")
}

func TestBundleFailsIfFilesChangeAfterThePlan(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		p := w.proxy()
		secret := func(text string) string {
			return `{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {a: ` + text + `}}`
		}
		expectRefusal := func(planned, changed, culprit string) {
			t.Helper()
			w.bundleFile("app.yaml", planned)
			w.run("plan", "-out=saved")
			w.bundleFile("app.yaml", changed)
			p.Reset()
			expectContains(t, w.fails("apply", "saved"), "inconsistent final plan", culprit)
			expectOnlyReads(t, p)
		}
		w.bundleOfFiles("")
		key := "/" + w.cluster.namespace + "/a"
		expectRefusal(bundledMap("a", "a: planned"), bundledMap("a", "a: changed"), key)
		expectRefusal(secret("planned"), secret("changed"), ".seal")
		w.apply()
		w.expectEmptyPlan()
		expectRefusal(secret("planned"), secret("changed again"), key)
	})
}

func TestBundleTakesUnknownAndWriteOnlyInput(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.needsCLI("1.11", "1.11")
		c := w.cluster
		w.provider(fmt.Sprintf("config_path = %q\ndefault_labels = { team = \"shop\" }", c.Kubeconfig))
		w.config(`
variable "step" {}
variable "revision" {}
variable "password" { ephemeral = true }

resource "terraform_data" "late" { input = var.step }

resource "kubernetes_bundle" "text" {
  name      = "text"
  namespace = var.namespace
  yaml      = ["{apiVersion: v1, kind: ConfigMap, metadata: {name: text-${terraform_data.late.output}}}"]
}

resource "kubernetes_bundle" "app" {
  name      = "app"
  namespace = var.namespace
  manifests = {
    late   = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "late" }, data = { step = terraform_data.late.output } }
    login  = { apiVersion = "v1", kind = "Secret", metadata = { name = "login" }, stringData = { password = "canary-inline-3d8z" } }
    absent = null
  }
  yaml_wo          = ["{apiVersion: v1, kind: Secret, metadata: {name: hidden}, stringData: {password: ${var.password}}}"]
  yaml_wo_revision = var.revision
}`)
		encoded := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
		for _, step := range []struct{ name, revision, given, stored string }{
			{"one", "1", "canary-one-5j2m", "canary-one-5j2m"},
			{"two", "1", "canary-two-8c4v", "canary-one-5j2m"},
			{"two", "2", "canary-two-8c4v", "canary-two-8c4v"},
		} {
			w.SetVar("step", step.name)
			w.SetVar("revision", step.revision)
			w.SetVar("password", step.given)
			output := w.apply()
			expectNone(t, output, "canary-inline-3d8z")
			expectNone(t, output+w.state().JSON, step.given, encoded(step.given))
			expectEqual(t, "password", c.get(c.ref("v1", "Secret", "hidden")).Text("data", "password"), encoded(step.stored))
			expectEqual(t, "step", c.get(c.ref("v1", "ConfigMap", "late")).Text("data", "step"), step.name)
		}
		c.expectGone(c.ref("v1", "ConfigMap", "text-one"))
		expectEqual(t, "default label", c.get(c.ref("v1", "ConfigMap", "text-two")).Text("metadata", "labels", "team"), "shop")
		w.expectEmptyPlan()
	})
}
