package e2e

import (
	"encoding/base64"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster"
	"hawser.local/hawser/internal/testcluster/toolbox"
)

const bundleAddress = "kubernetes_bundle.app"

// bundleOfFiles configures a bundle of the folder "manifests", with more arguments.
func (w *workspace) bundleOfFiles(more string) {
	w.t.Helper()
	w.config(`
resource "kubernetes_bundle" "app" {
  name      = var.namespace
  namespace = var.namespace
  paths     = ["${path.module}/manifests"]
` + more + "\n}\n")
}

// bundleFile writes documents to that folder, with the test's namespace for NS.
func (w *workspace) bundleFile(name string, documents ...string) {
	w.t.Helper()
	w.write("manifests/"+name, strings.ReplaceAll(strings.Join(documents, "\n---\n"), "NS", w.cluster.namespace))
}

func (w *workspace) bundleKeys(address string) []string {
	w.t.Helper()
	var keys []string
	for key := range w.state().Instances[address].Attributes.Map("objects") {
		keys = append(keys, strings.ReplaceAll(key, w.cluster.namespace, "NS"))
	}
	return slices.Sorted(slices.Values(keys))
}

func (c cluster) uidsOf(refs ...object.Ref) map[string]string {
	c.t.Helper()
	uids := map[string]string{}
	for _, ref := range refs {
		uids[ref.String()] = c.get(ref).UID()
	}
	return uids
}

func bundledMap(name, data string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {%s}}`, name, data)
}

func bundledDeployment(name, container string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s}, spec: {replicas: 1, selector: {matchLabels: {app: %[1]s}},
  template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: main, %s}]}}}}`, name, container)
}

func bundledDefinition(kind, scope string) string {
	return fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %[1]ss.NS.example.com},
  spec: {group: NS.example.com, scope: %[3]s, names: {kind: %[2]s, plural: %[1]ss}, versions: [{name: v1beta1, served: true, storage: true,
    schema: {openAPIV3Schema: {type: object, properties: {spec: %[4]s}}}}]}}`, strings.ToLower(kind), kind, scope, freeForm)
}

func TestBundleLifecycle(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		const first, second = "canary-first-9f2k", "canary-second-7h1q"
		c, p := w.cluster, w.proxy()
		secret := func(password string) string {
			return `{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: ` + password + `}}`
		}
		role := func(rules string) string {
			return `{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: reader}, rules: [` + rules + `]}`
		}
		const readPods, readMaps = `{apiGroups: [""], resources: [pods], verbs: [get]}`, `{apiGroups: [""], resources: [configmaps], verbs: [get]}`
		w.bundleOfFiles("")
		w.bundleFile("a.yaml",
			`{apiVersion: NS.example.com/v1beta1, kind: Widget, metadata: {name: one, namespace: NS-own}, spec: {size: 1}}`,
			`{apiVersion: NS.example.com/v1beta1, kind: Gizmo, metadata: {name: one}}`,
			`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: NS}}`,
			`{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web}, spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}}`)
		w.bundleFile("b.yaml",
			bundledDeployment("web", `image: "nginx:1", env: [{name: A, value: a}, {name: B, value: b}], resources: {limits: {cpu: 0.5}}, stdin: false`),
			secret(first), role(readPods+", "+readMaps), bundledMap("moves", "a: b"), bundledMap("leaves", "a: b"), bundledMap("shrinks", "a: b, c: d"))
		w.bundleFile("deep/z.yml", bundledDefinition("Widget", "Namespaced"), bundledDefinition("Gizmo", "Cluster"),
			`{apiVersion: v1, kind: Namespace, metadata: {name: NS-own}}`)
		output := w.apply()
		expectContains(t, output, `+ "Deployment.apps/`+c.namespace+`/web"`, `+ "Gizmo.`+c.namespace+`.example.com/one"`)
		expectNone(t, output, "Warning")
		order := []string{"/customresourcedefinitions/", "/configmaps/", "/deployments/", "/validatingwebhookconfigurations/", "/widgets/"}
		expectOrder := func() {
			t.Helper()
			var sent []string
			for _, request := range p.Writes() {
				if i := slices.IndexFunc(order, func(part string) bool { return strings.Contains(request.Path, part) }); i >= 0 {
					sent = append(sent, order[i])
				}
			}
			expectEqual(t, "order", slices.Compact(sent), order)
		}
		expectOrder()
		web, moves := c.ref("apps/v1", "Deployment", "web"), c.ref("v1", "ConfigMap", "moves")
		expectEqual(t, "ready pods", c.get(web).Get("status", "readyReplicas"), any(int64(1)))
		before := c.uidsOf(web, moves)
		w.expectEmptyPlan()

		w.bundleFile("b.yaml",
			bundledDeployment("web", `image: "nginx:2", env: [{name: B, value: b}], resources: {limits: {cpu: 0.5}}, stdin: false`),
			secret(second), role(readMaps), bundledMap("comes", "a: b"), bundledMap("shrinks", "a: b"))
		w.bundleFile("c.json", `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "moves"}, "data": {"a": "b"}}`)
		plan := w.plan()
		expectContains(t, plan.Text, `+ "ConfigMap/`+c.namespace+`/comes"`, `- "ConfigMap/`+c.namespace+`/leaves"`,
			"/web: spec.template.spec.containers[0].env, spec.template.spec.containers[0].image\n", "/shrinks: data.c\n", "/login: data.password\n", "/reader: rules")
		expectNone(t, plan.Text, "moves")
		p.Reset()
		output += plan.Text + w.apply(plan.File)
		expectEqual(t, "writes", len(p.Writes()), 6)
		expectEqual(t, "uids", c.uidsOf(web, moves), before)
		expectEqual(t, "env", len(c.get(web).Items("spec", "template", "spec", "containers")[0].Items("env")), 1)
		expectEqual(t, "data", c.get(c.ref("v1", "ConfigMap", "shrinks")).Map("data"), object.Object{"a": "b"})
		expectEqual(t, "rules", len(c.get(c.ref("rbac.authorization.k8s.io/v1", "Role", "reader")).Items("rules")), 1)
		c.expectGone(c.ref("v1", "ConfigMap", "leaves"))
		for _, canary := range []string{first, second} {
			expectNone(t, output+w.state().JSON, canary, base64.StdEncoding.EncodeToString([]byte(canary)))
		}

		must(t, os.RemoveAll(filepath.Join(w.Dir, "manifests")))
		p.Reset()
		expectContains(t, w.applyFails(), "manifests: no such file")
		expectOnlyReads(t, p)
		w.destroy()
		slices.Reverse(order)
		expectOrder()
		c.expectGone(web, moves, c.ref("v1", "Namespace", c.namespace+"-own"))
	})
}

func TestBundleDrift(t *testing.T) {
	w := onlyUnder(t, toolbox.Terraform)
	c := w.cluster
	const hook = `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: NS%s}, webhooks: [{name: a.example.com,
  admissionReviewVersions: [v1], sideEffects: None, clientConfig: {caBundle: "", service: {name: none, namespace: NS}}}]}`
	write := func(label string) {
		w.bundleFile("app.yaml", bundledDeployment("web", `image: "nginx:1"`), bundledDeployment("scaled", "image: nginx, args: ["+label+"]"),
			bundledMap("deleted", "a: b"), bundledMap("wiped", "a: b"), fmt.Sprintf(hook, ", labels: {a: "+label+"}"),
			`{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: reader}, rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}`,
			`{apiVersion: batch/v1, kind: Job, metadata: {name: once}, spec: {ttlSecondsAfterFinished: 0,
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: busybox}]}}}}`)
	}
	w.bundleOfFiles("")
	write("one")
	w.apply()
	web, scaled, job := c.ref("apps/v1", "Deployment", "web"), c.ref("apps/v1", "Deployment", "scaled"), c.ref("batch/v1", "Job", "once")
	role, webhook := c.ref("rbac.authorization.k8s.io/v1", "Role", "reader"), c.ref("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", c.namespace)
	eventually(t, "the Job's TTL", func() bool { return !c.exists(job) })
	c.as("autoscaler").patch(scaled, `{spec: {replicas: 2}}`)
	c.as("operator").patch(web, `{metadata: {annotations: {theirs: "yes"}}}`)
	c.as("injector").patch(webhook, `{webhooks: [{name: a.example.com, admissionReviewVersions: [v1], sideEffects: None,
  clientConfig: {caBundle: Y2E=, service: {name: none, namespace: `+c.namespace+`}}}]}`)
	w.expectEmptyPlan()

	c.kubectl("set", "image", "deployment/web", "main=nginx:9")
	c.as("kubectl-edit").patch(role, `{rules: [{apiGroups: [""], resources: [pods], verbs: [get]}, {apiGroups: [""], resources: [secrets], verbs: [get]}]}`)
	c.as("kubectl-edit").patch(c.ref("v1", "ConfigMap", "wiped"), `{metadata: {annotations: null}}`)
	c.remove(c.ref("v1", "ConfigMap", "deleted"))
	write("two")
	expectContains(t, w.apply(), "(drifted: spec.template.spec.containers[0].image)", "(drifted: rules)", "(its stamp was removed)", `+ "ConfigMap/`+c.namespace+`/deleted"`)
	expectEqual(t, "image", c.get(web).Items("spec", "template", "spec", "containers")[0].Text("image"), "nginx:1")
	expectEqual(t, "the operator's annotation", c.get(web).Text("metadata", "annotations", "theirs"), "yes")
	expectEqual(t, "rules", len(c.get(role).Items("rules")), 1)
	expectEqual(t, "replicas", c.get(scaled).Get("spec", "replicas"), any(int64(2)))
	expectEqual(t, "caBundle", c.get(webhook).Items("webhooks")[0].Text("clientConfig", "caBundle"), "Y2E=")
	c.expectGone(job)
	w.expectEmptyPlan()
}

func TestBundleResumesAFailedCreate(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		stays, web := c.ref("v1", "ConfigMap", "stays"), c.ref("apps/v1", "Deployment", "web")
		good, bad := bundledDeployment("web", "image: nginx"), bundledDeployment("web", "image: "+testcluster.ImageCrash)
		w.bundleOfFiles("")
		w.bundleFile("app.yaml", bad, bundledMap("stays", "a: b"), bundledMap("leaves", "a: b"))
		expectContains(t, w.applyFails(), "Deployment "+c.namespace+"/web did not roll out", "CrashLoopBackOff", "set wait = false")
		expectEqual(t, "tainted", w.state().Instances[bundleAddress].Tainted, true)
		before := c.uidsOf(stays, web)

		// The retry fails in its first stage, and must still have on record what the first try made.
		w.bundleFile("app.yaml", good, bundledMap("stays", "a: b"), `{apiVersion: v1, kind: Namespace, metadata: {name: NS}}`)
		expectContains(t, w.applyFails(), "this bundle did not make it")
		expectEqual(t, "objects", w.bundleKeys(bundleAddress), []string{"ConfigMap/NS/stays", "Deployment.apps/NS/web"})
		c.expectGone(c.ref("v1", "ConfigMap", "leaves"))

		w.bundleFile("app.yaml", good, bundledMap("stays", "a: b"), bundledMap("old", "a: b"))
		w.apply()
		expectEqual(t, "uids after the retries", c.uidsOf(stays, web), before)

		w.bundleOfFiles("lifecycle {\n create_before_destroy = true\n}")
		w.bundleFile("app.yaml", good, bundledMap("stays", "a: b"))
		w.apply("-replace=" + bundleAddress)
		expectEqual(t, "uids after create_before_destroy", c.uidsOf(stays, web), before)
		c.expectGone(c.ref("v1", "ConfigMap", "old"))
		w.destroy()
		c.expectGone(stays, web)
	})
}

func TestBundleWaitsAgainAndPrunesLast(t *testing.T) {
	w := onlyUnder(t, toolbox.Terraform)
	c := w.cluster
	w.bundleOfFiles("")
	w.bundleFile("app.yaml", bundledDeployment("old", "image: nginx"))
	w.apply()
	w.bundleFile("app.yaml", bundledDeployment("new", "image: "+testcluster.ImageCrash))
	for range 2 {
		expectContains(t, w.applyFails(), "/new did not roll out")
		expectEqual(t, "objects", w.bundleKeys(bundleAddress), []string{"Deployment.apps/NS/new", "Deployment.apps/NS/old"})
	}
	old := c.ref("apps/v1", "Deployment", "old")
	expectEqual(t, "the old one serves", c.exists(old), true)
	w.bundleOfFiles("wait = false")
	expectContains(t, w.apply(), `"unfinished" -> "applied"`)
	c.expectGone(old)
	w.expectEmptyPlan()
}

func TestBundleOwnership(t *testing.T) {
	w := onlyUnder(t, toolbox.Terraform)
	c := w.cluster
	configure := func(name, left, right, more string) {
		w.config(fmt.Sprintf(`
resource "kubernetes_bundle" "left" {
  name      = %q
  namespace = var.namespace
  yaml      = [%q]
}
resource "kubernetes_bundle" "right" {
  name       = "right"
  namespace  = var.namespace
  yaml       = [%q]
  depends_on = [kubernetes_bundle.left]
  %s
}`, name, left, right, more))
	}
	join := func(documents ...string) string { return strings.Join(documents, "\n---\n") }
	const kept = `{apiVersion: v1, kind: ConfigMap, metadata: {name: kept, annotations: {hawser.local/keep: "true"}}}`
	anchor, shared, own := bundledMap("anchor", ""), bundledMap("shared", "a: b"), bundledMap("own", "")
	theirs := c.as("kubectl-create").put(bundledMap("theirs", "a: b, c: d, e: f")).Ref()
	configure("left", join(anchor, shared, kept), own, "")
	w.apply()
	refs := []object.Ref{theirs, c.ref("v1", "ConfigMap", "anchor"), c.ref("v1", "ConfigMap", "shared"), c.ref("v1", "ConfigMap", "kept")}
	before := c.uidsOf(refs...)

	configure("renamed", join(anchor, shared), join(own, shared, kept, bundledMap("theirs", "a: x, c: d")), "")
	output := w.applyFails()
	expectContains(t, output, "may be refused", `belongs to another bundle, named "renamed"`, "this bundle did not make it", "It is written at yaml[0], document 4")
	expectEqual(t, "their data", c.get(theirs).Text("data", "a"), "b")
	expectEqual(t, "objects", w.bundleKeys("kubernetes_bundle.right"), []string{"ConfigMap/NS/kept", "ConfigMap/NS/own"})

	configure("renamed", join(anchor, shared), join(own, shared, kept, bundledMap("theirs", "a: x, c: d")), "adopt = true")
	expectContains(t, w.apply(), "/theirs exists, and is adopted")
	// With no refresh the first still has the object on record, and only the stamp saves it.
	configure("renamed", anchor, join(own, shared, kept, bundledMap("theirs", "a: x")), "")
	w.apply("-refresh=false")
	expectEqual(t, "uids", c.uidsOf(refs...), before)
	expectEqual(t, "adopted data", c.get(theirs).Map("data"), object.Object{"a": "x", "e": "f"})
	expectEqual(t, "label", c.get(refs[1]).Text("metadata", "labels", "hawser.local/bundle"), "renamed")
	w.destroy()
	c.expectGone(refs[:3]...)
	expectEqual(t, "stamp", c.get(refs[3]).Text("metadata", "annotations", "hawser.local/stamp"), "v1/released")
}

func TestBundleProtectsWhatHoldsData(t *testing.T) {
	w := onlyUnder(t, toolbox.Terraform)
	c := w.cluster
	space := func(name string) string {
		return `{apiVersion: v1, kind: Namespace, metadata: {name: NS-` + name + `}}`
	}
	claim := func(name, mode string) string {
		return `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: ` + name + `}, spec: {accessModes: [` + mode + `], resources: {requests: {storage: 1Gi}}}}`
	}
	const widget = `{apiVersion: NS.example.com/v1beta1, kind: Widget, metadata: {name: one, namespace: NS-a}}`
	const kept = `{apiVersion: v1, kind: ConfigMap, metadata: {name: kept, namespace: NS-b, annotations: {helm.sh/resource-policy: keep}}}`
	w.bundleOfFiles("wait = false")
	w.bundleFile("a.yaml", space("a"), space("b"), bundledDefinition("Widget", "Namespaced"), widget, kept)
	w.bundleFile("claim.yaml", claim("data", "ReadWriteOnce"))
	w.apply()
	refs := []object.Ref{
		c.ref("v1", "PersistentVolumeClaim", "data"),
		{APIVersion: "v1", Kind: "ConfigMap", Namespace: c.namespace + "-b", Name: "kept"},
		{APIVersion: c.namespace + ".example.com/v1beta1", Kind: "Widget", Namespace: c.namespace + "-a", Name: "one"},
	}
	before := c.uidsOf(refs...)

	w.bundleFile("claim.yaml", claim("renamed", "ReadWriteOnce"))
	expectContains(t, w.applyFails(), "/data cannot be renamed")
	w.bundleFile("claim.yaml", claim("data", "ReadWriteMany"))
	expectContains(t, w.applyFails(), "/data cannot be changed in place", "spec.accessModes")

	w.bundleFile("claim.yaml", claim("data", "ReadWriteOnce"))
	w.bundleFile("a.yaml", space("b"), widget)
	expectContains(t, w.apply(), "Namespace "+c.namespace+"-a stays in the cluster, since it still holds Widget", "example.com stays in the cluster", "annotated to be kept")
	expectEqual(t, "uids", c.uidsOf(refs...), before)
	expectContains(t, w.destroy(), "Namespace "+c.namespace+"-b, since it still holds ConfigMap")
	c.expectGone(refs[0], refs[2])
	expectEqual(t, "the kept object", c.exists(refs[1]), true)
}

func TestBundleRecreatesOnlyWhatItMust(t *testing.T) {
	w := onlyUnder(t, toolbox.Terraform)
	c := w.cluster
	const env = `env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]`
	set := func(name, image, size string) string {
		return fmt.Sprintf(`{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: %s}, spec: {replicas: 0, serviceName: db, selector: {matchLabels: {app: %[1]s}},
  template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: main, image: %s, %s}]}},
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: %s}}}}]}}`, name, image, env, size)
	}
	job := func(name, label, image string) string {
		return fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {name: %s, labels: {a: %s}},
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: %q, %s}]}}}}`, name, label, image, env)
	}
	w.bundleOfFiles("")
	w.bundleFile("app.yaml", set("bumped", "one", "1Gi"), set("grown", "one", "1Gi"), job("labelled", "one", "one"), job("changed", "one", "one"))
	w.apply()
	refs := []object.Ref{
		c.ref("apps/v1", "StatefulSet", "bumped"), c.ref("batch/v1", "Job", "labelled"), c.ref("apps/v1", "StatefulSet", "grown"), c.ref("batch/v1", "Job", "changed"),
	}
	before := c.uidsOf(refs...)

	w.bundleFile("app.yaml", set("bumped", "two", "1Gi"), set("grown", "one", "2Gi"), job("labelled", "two", "one"), job("changed", "one", ""))
	expectContains(t, w.applyFails(), "image: Required value", "app.yaml, document 4")
	w.bundleFile("app.yaml", set("bumped", "two", "1Gi"), set("grown", "one", "2Gi"), job("labelled", "two", "one"), job("changed", "one", "two"))
	expectContains(t, w.apply(), "/bumped: spec.template.spec.containers[0].image\n", "/labelled: metadata.labels.a\n",
		"/grown is deleted and created again, since spec.volumeClaimTemplates", "/changed is deleted and created again, since spec.template.spec.containers[0].image cannot")
	after := c.uidsOf(refs...)
	maps.DeleteFunc(after, func(name, uid string) bool { return before[name] == uid })
	expectEqual(t, "re-created", slices.Sorted(maps.Keys(after)), []string{refs[3].String(), refs[2].String()})
	w.expectEmptyPlan()
}

func TestBundleUpgradesADefinitionWithItsObjects(t *testing.T) {
	w := onlyUnder(t, toolbox.Terraform)
	c := w.cluster
	w.config(`
resource "terraform_data" "late" { input = var.namespace }

resource "kubernetes_bundle" "app" {
  name      = var.namespace
  namespace = terraform_data.late.output
  paths     = ["manifests"]
}`)
	definition := bundledDefinition("Widget", "Namespaced")
	widget := func(version, spec string) string {
		return `{apiVersion: NS.example.com/` + version + `, kind: Widget, metadata: {name: one}, spec: {` + spec + `}}`
	}
	// The scope of this kind is not in the input, so its key has the default namespace.
	c.put(strings.ReplaceAll(bundledDefinition("Gizmo", "Cluster"), "NS", c.namespace))
	gizmo := func(more string) string {
		return `{apiVersion: NS.example.com/v1beta1, kind: Gizmo, metadata: {name: one` + more + `}}`
	}
	w.bundleFile("app.yaml", definition, widget("v1beta1", "size: 1, old: true"), gizmo(""), bundledMap("settings", ""))
	w.apply()
	refs := []object.Ref{c.ref(c.namespace+".example.com/v1beta1", "Widget", "one"), c.ref(c.namespace+".example.com/v1beta1", "Gizmo", "one")}
	before := c.uidsOf(refs...)

	definition = strings.Replace(definition, "versions: [", "versions: [{name: v1, served: true, storage: false, schema: {openAPIV3Schema: "+freeForm+"}}, ", 1)
	w.bundleFile("app.yaml", definition, widget("v1", "size: 2"), gizmo(", namespace: other"))
	expectNone(t, w.apply(), "may be refused")
	expectEqual(t, "uids", c.uidsOf(refs...), before)
	expectEqual(t, "spec", c.get(refs[0]).Map("spec"), object.Object{"size": int64(2)})
	w.expectEmptyPlan()
}

func TestBundleBlamesTheWorkloadBehindADeadWebhook(t *testing.T) {
	w := onlyUnder(t, toolbox.Terraform)
	c := w.cluster
	w.bundleOfFiles("")
	w.bundleFile("app.yaml", bundledDefinition("Widget", "Namespaced"), bundledDeployment("hook", "image: "+testcluster.ImageCrash),
		`{apiVersion: v1, kind: Service, metadata: {name: hook}, spec: {ports: [{port: 443}]}}`,
		`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: NS}, webhooks: [{name: a.example.com,
  admissionReviewVersions: [v1], sideEffects: None, clientConfig: {service: {name: hook, namespace: NS}},
  rules: [{apiGroups: [NS.example.com], apiVersions: ["*"], operations: [CREATE], resources: ["*"]}]}]}`,
		`{apiVersion: NS.example.com/v1beta1, kind: Widget, metadata: {name: one}}`)
	output := w.applyFails()
	expectContains(t, output, "/hook did not roll out")
	expectNone(t, output, "interrupted")
	w.destroy()
	c.expectGone(c.ref("apps/v1", "Deployment", "hook"), c.ref("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", c.namespace))
}
