package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
)

// resultDifferences are the results that differ from hashicorp/kubernetes's on purpose.
var resultDifferences = []struct{ pattern, reason string }{
	{`kubernetes_nodes\.it\.id`, "Theirs is a digest of Go's spelling of the nodes."},
	{`kubernetes_nodes\..*_time$`, "RFC 3339, which Terraform's functions read. Theirs is Go's spelling, in the machine's time zone."},
	{`kubernetes_storage_class_v1\..*\.allow_volume_expansion$`, "Unset is false, as for every other switch. Theirs is null."},
	{`kubernetes_storage_class_v1\.it\["missing"]\.mount_options$`, "Null, like the other results. Theirs is empty."},
	{`kubernetes_all_namespaces\.it\.`, "Other tests make namespaces meanwhile."},
}

func TestDataSourcesAndFunctionsAnswerAsTheIncumbents(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		// No controller changes the objects between the two reads.
		w.cluster = w.cluster.second()
		c := w.cluster
		w.provider(fmt.Sprintf("config_path = %q", c.Kubeconfig))
		objects := string(try(os.ReadFile(filepath.Join("testdata", "readers", "objects.yaml"))).or(t))
		for document := range strings.SplitSeq(strings.ReplaceAll(objects, "NAMESPACE", c.namespace), "\n---\n") {
			c.put(document)
		}
		version := c.defineKind(`{type: object, properties: {size: {type: integer}, port: {x-kubernetes-int-or-string: true}, free: ` + freeForm +
			`, tags: {type: array, items: {type: string}}, inner: {type: object, properties: {a: {type: string}}}, byName: {type: object, additionalProperties: {type: string}}}}`)
		c.put("{apiVersion: " + version + ", kind: Gadget, metadata: {name: full}, spec: {size: 3, port: 80, free: {any: [1, x]}}}")
		c.status().patch(c.ref("v1", "Service", "full"), `status: {loadBalancer: {ingress: [{ip: 192.0.2.7}, {hostname: lb.example.com}]}}`)
		c.status().patch(c.ref("v1", "Node", c.namespace), `status: {capacity: {cpu: "2"}, addresses: [{type: Hostname, address: one}], nodeInfo: {osImage: Linux},
  conditions: [{type: Ready, status: "True", reason: Fine, lastHeartbeatTime: "2025-01-02T03:04:05Z", lastTransitionTime: "2025-01-01T03:04:05Z"}]}`)
		must(t, w.CopyModule(filepath.Join("testdata", "readers")))

		must(t, w.Use(incumbent(t)))
		w.apply()
		theirs := w.state()
		w.switchTo(hawser(t))
		// Showing the plan decodes the results that they stored.
		w.apply(w.plan().File)
		ours := w.state()

		expectEqual(t, "the functions' results", ours.Outputs, theirs.Outputs)
		for _, address := range slices.Sorted(maps.Keys(theirs.Instances)) {
			expectSameResult(t, address, map[string]any(ours.Instances[address].Attributes), map[string]any(theirs.Instances[address].Attributes))
		}
		namespaces := ours.Instances["data.kubernetes_all_namespaces.it"].Attributes["namespaces"].([]any)
		expectEqual(t, "the namespace is listed", slices.Contains(namespaces, any(c.namespace)), true)
	})
}

// expectSameResult lets our blocks have more attributes, but not our maps more keys.
func expectSameResult(t *testing.T, path string, ours, theirs any) {
	t.Helper()
	for _, difference := range resultDifferences {
		if regexp.MustCompile(difference.pattern).MatchString(path) {
			return
		}
	}
	ourFields, isMap := ours.(map[string]any)
	theirFields, wasMap := theirs.(map[string]any)
	ourItems, _ := ours.([]any)
	theirItems, _ := theirs.([]any)
	switch name := path[strings.LastIndex(path, ".")+1:]; {
	case isMap && wasMap && (name == "object" || name == "objects"):
		// They leave out the apiVersion, kind and metadata that a CRD does not declare.
		if shown, ok := theirFields["value"].(map[string]any); ok && shown["kind"] == nil {
			for _, name := range []string{"apiVersion", "kind", "metadata"} {
				shown[name] = object.Object(ourFields).Get("value", name)
			}
		}
		expectEqual(t, path, ourFields["value"], theirFields["value"])
	case isMap && wasMap && !slices.Contains([]string{"labels", "annotations", "data", "binary_data"}, name):
		for name, their := range theirFields {
			expectSameResult(t, path+"."+name, ourFields[name], their)
		}
	case len(theirItems) > 0 && len(ourItems) == len(theirItems):
		for i := range theirItems {
			expectSameResult(t, fmt.Sprintf("%s[%d]", path, i), ourItems[i], theirItems[i])
		}
	case !reflect.DeepEqual(ours, theirs):
		t.Errorf("%s is %.200s, and theirs %.200s", path, fmt.Sprintf("%#v", ours), fmt.Sprintf("%#v", theirs))
	}
}

func dataBlock(typeName, name, objectName, body string) string {
	return fmt.Sprintf("data %q %q {\n  metadata {\n    name = %q\n    namespace = var.namespace\n  }\n  %s\n}\n", typeName, name, objectName, body)
}

const readersDeployment = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "nginx:1.27"}]}`

func TestEveryTypedKindHasADataSource(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		c.put(readersDeployment)
		c.put(`{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web}, spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}}`)
		version := c.defineKind(freeForm)
		config := dataBlock("kubernetes_deployment_v1", "web", "web", "wait { rollout = true }") + dataBlock("kubernetes_ingress", "web", "web", "") + `
data "kubernetes_cluster_role_v1" "admin" {
  metadata { name = "cluster-admin" }
}
data "kubernetes_custom_resource_definition_v1" "gadgets" {
  metadata { name = "gadgets.${var.namespace}.example.com" }
}
data "kubernetes_resource" "definition" {
  api_version = "apiextensions.k8s.io/v1"
  kind        = "CustomResourceDefinition"
  metadata { name = "gadgets.${var.namespace}.example.com" }
}
data "kubernetes_resources" "everywhere" {
  api_version    = "v1"
  kind           = "Service"
  all_namespaces = true
  field_selector = "metadata.name=kubernetes"
}
output "read" {
  value = [
    data.kubernetes_deployment_v1.web.spec[0].template[0].spec[0].container[0].image,
    data.kubernetes_deployment_v1.web.status[0].ready_replicas,
    data.kubernetes_ingress.web.spec[0].backend[0].service_port,
    data.kubernetes_cluster_role_v1.admin.rule[0].verbs[0],
    "${data.kubernetes_custom_resource_definition_v1.gadgets.spec[0].group}/v1",
    data.kubernetes_resource.definition.object.spec.versions[0].schema.openAPIV3Schema.not.type,
    data.kubernetes_resources.everywhere.objects[0].metadata.namespace,
  ]
}
`
		ids := map[string]string{}
		for _, typed := range catalog.Types {
			if typed.Lifecycle != catalog.Stored || !strings.HasSuffix(typed.Name, "_v1") && !strings.HasSuffix(typed.Name, "_v2") || typed.Kind.Kind == "PersistentVolume" {
				continue
			}
			// An older server has some kinds only in a beta version, but has no such object there either.
			w.write(typed.Name+".tf", fmt.Sprintf("data %q \"missing\" {\n  metadata { name = \"missing\" }\n}\n", typed.Name))
			ids["data."+typed.Name+".missing"] = map[bool]string{true: "default/missing", false: "missing"}[typed.Kind.Namespaced]
		}
		ids["data.kubernetes_service_account_v1.missing"] = "/"
		w.config(config)

		w.apply()
		state := w.state()
		expectEqual(t, "results", state.Outputs["read"], any([]any{"nginx:1.27", int64(2), "80", "*", version, nil, "default"}))
		for address, id := range ids {
			read := state.Instances[address].Attributes
			expectEqual(t, address, []string{read.Text("id"), read.Items("metadata")[0].Text("uid")}, []string{id, ""})
		}
	})
}

func TestDataSourcesWaitForWhatAChartMakes(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		const after = "depends_on = [terraform_data.chart]\n"
		w.config(`
resource "terraform_data" "chart" {
  provisioner "local-exec" { command = "touch installed" }
}
` + dataBlock("kubernetes_service_v1", "web", "web", after+`wait { fields = { "status.loadBalancer.ingress[0].ip" = "*" } }`) +
			dataBlock("kubernetes_persistent_volume_claim_v1", "data", "data", after+"wait {}") +
			dataBlock("kubernetes_resource", "gadget", "one", after+`
  api_version = "${var.namespace}.example.com/v1"
  kind        = "Gadget"
  wait {
    condition { type = "Ready" }
  }`) + `
data "kubernetes_resources" "pods" {
  depends_on     = [terraform_data.chart]
  api_version    = "v1"
  kind           = "Pod"
  namespace      = var.namespace
  label_selector = "app=web"
  wait { rollout = true }
}
data "kubernetes_resources" "claims" {
  depends_on  = [terraform_data.chart]
  api_version = "v1"
  kind        = "PersistentVolumeClaim"
  namespace   = var.namespace
  wait { rollout = true }
}
output "read" {
  value = [
    data.kubernetes_resources.claims.objects[0].status.phase,
    data.kubernetes_service_v1.web.status[0].load_balancer[0].ingress[0].ip,
    data.kubernetes_service_v1.web.metadata[0].labels["chart"],
    data.kubernetes_persistent_volume_claim_v1.data.spec[0].storage_class_name,
    data.kubernetes_resource.gadget.object.status.conditions[0].status,
    one(distinct(data.kubernetes_resources.pods.objects[*].status.phase)),
  ]
}`)
		applied := make(chan error, 1)
		go func() {
			_, err := w.Apply(t.Context())
			applied <- err
		}()
		eventually(t, "the chart to be installed", func() bool {
			_, err := os.Stat(filepath.Join(w.Dir, "installed"))
			return err == nil || len(applied) > 0
		})
		version := c.defineKind(freeForm)
		gadget := c.put("{apiVersion: " + version + ", kind: Gadget, metadata: {name: one}}")
		service := c.put(`{apiVersion: v1, kind: Service, metadata: {name: web, labels: {chart: web}}, spec: {type: LoadBalancer, ports: [{port: 80}]}}`)
		// A claim of this class is as ready as it can be before its pod comes.
		c.put(`{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: ` + c.namespace + `}, provisioner: example.com/disk, volumeBindingMode: WaitForFirstConsumer}`)
		c.put(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {storageClassName: ` + c.namespace + `, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`)
		c.put(readersDeployment)
		c.playLoadBalancer(service.Ref(), "192.0.2.9")
		c.status().patch(gadget.Ref(), `status: {conditions: [{type: Ready, status: "True"}]}`)

		must(t, <-applied)
		expectEqual(t, "results", w.state().Outputs["read"], any([]any{"Pending", "192.0.2.9", "web", c.namespace, "True", "Running"}))
	})
}

func TestDataSourcesExplainWhatWentWrong(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		c.put(`{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {type: LoadBalancer, ports: [{port: 80}]}}`)
		const briefly = "\ntimeouts { read = \"4s\" }"
		w.config(dataBlock("kubernetes_service_v1", "slow", "web", "wait { rollout = true }"+briefly) +
			dataBlock("kubernetes_config_map_v1", "never", "never", "wait {}"+briefly) +
			dataBlock("kubernetes_resource", "kindless", "one", "api_version = \"never.example.com/v1\"\nkind = \"Thing\"\nwait {}"+briefly) +
			dataBlock("kubernetes_resource", "missing", "missing", "api_version = \"v1\"\nkind = \"ConfigMap\"") +
			dataBlock("kubernetes_resource", "misspelt", "web", "api_version = \"v1\"\nkind = \"services\"") + `
data "kubernetes_persistent_volume_v1" "missing" {
  metadata { name = "missing" }
}
data "kubernetes_resources" "none" {
  api_version = "v1"
  kind        = "Pod"
  namespace   = var.namespace
  wait {}` + briefly + `
}
data "kubernetes_nodes" "odd" {
  metadata { labels = { a = "b,c=d" } }
}
resource "terraform_data" "cluster" {}
provider "kubernetes" {
  alias = "later"
  host  = terraform_data.cluster.id
}
data "kubernetes_server_version" "early" {
  provider = kubernetes.later
}`)
		expectContains(t, w.fails("plan"),
			"Service "+c.namespace+"/web did not get an address", "ConfigMap "+c.namespace+"/never did not appear",
			"ConfigMap "+c.namespace+"/missing does not exist", "PersistentVolume missing does not exist", "Cannot read services",
			"Gave up waiting for the Pod objects", "Gave up waiting for Thing", "These cannot be labels", "The cluster is not known yet", "add depends_on")

		w.config(dataBlock("kubernetes_service_v1", "filter", "web", "spec = []\ntimeouts { read = \"soon\" }\nwait { fields = { \"a[\" = \"*\" } }") + `
data "kubernetes_secret_v1" "nameless" {
  metadata { uid = "x" }
}
data "kubernetes_resources" "both" {
  api_version    = "v1"
  kind           = "Pod"
  namespace      = "a"
  all_namespaces = true
  limit          = -1
}
output "several" {
  value = provider::kubernetes::manifest_decode("{apiVersion: v1, kind: A, metadata: {}}\n---\n{apiVersion: v1, kind: B, metadata: {}}")
}
output "no_object" {
  value = provider::kubernetes::manifest_encode(["text"])
}`)
		expectContains(t, w.fails("validate"), "It is a result, and cannot be set", `"soon" is not a positive duration`, `Invalid wait[0].fields["a["]`,
			"It names no Secret", "Invalid metadata[0].uid", "all_namespaces is set too", "Invalid limit", "one object is expected, but there are 2", "Element 0 is not an object")
	})
}

func TestDataSourcesTakeACluster(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		other := w.cluster.second()
		other.put(`{apiVersion: v1, kind: ConfigMap, metadata: {name: where}, data: {name: other}}`)
		w.provider(fmt.Sprintf("config_path = %q\nclusters = { other = { config_path = %q } }", w.cluster.Kubeconfig, other.Kubeconfig))
		w.config(dataBlock("kubernetes_config_map", "here", "where", "") + dataBlock("kubernetes_config_map", "there", "where", `cluster = "other"`))
		w.apply()
		read := w.state().Instances
		expectEqual(t, "here", read["data.kubernetes_config_map.here"].Attributes["data"], nil)
		expectEqual(t, "there", read["data.kubernetes_config_map.there"].Attributes.Map("data"), object.Object{"name": "other"})
	})
}

// The plain and base64 spellings of a value that must not be printed.
const readersCanary, readersCanary64 = "canary-value-123", "Y2FuYXJ5LXZhbHVlLTEyMw=="

func TestDataSourcesPrintNoSecret(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.write("secret.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData: {password: "+readersCanary+"}\ndata: {raw: /wD+}")
		// This leaves a copy of the values in an annotation.
		w.cluster.kubectl("apply", "-f", filepath.Join(w.Dir, "secret.yaml"))
		const kind = "api_version = \"v1\"\nkind = \"Secret\"\n"
		w.config(dataBlock("kubernetes_secret_v1", "it", "login", "") + dataBlock("kubernetes_resource", "it", "login", kind) + `
data "kubernetes_resources" "it" {
  namespace = var.namespace
  ` + kind + `}
output "printed" {
  value = [data.kubernetes_secret_v1.it.metadata, data.kubernetes_resource.it.object, data.kubernetes_resources.it.objects]
}
output "values" {
  sensitive = true
  value = [
    data.kubernetes_secret_v1.it.data, data.kubernetes_secret_v1.it.binary_data,
    data.kubernetes_resource.it.secret_data.password, data.kubernetes_resources.it.secret_data["${var.namespace}/login"].password,
  ]
}`)
		printed := w.apply() + w.run("show")
		expectContains(t, printed, "read it from secret_data")
		expectNone(t, printed, readersCanary, readersCanary64)
		expectEqual(t, "values", w.state().Outputs["values"],
			any([]any{map[string]any{"password": readersCanary}, map[string]any{"raw": "/wD+"}, readersCanary64, readersCanary64}))

		log := filepath.Join(w.Home, "provider.log")
		w.Env["TF_LOG_PROVIDER"], w.Env["TF_LOG_PATH"] = "TRACE", log
		w.config(dataBlock("kubernetes_secret_v1", "it", "login", `wait { fields = { "data.password" = "^other$" } }`+"\ntimeouts { read = \"3s\" }"))
		expectNone(t, w.fails("plan")+string(try(os.ReadFile(log)).or(t)), readersCanary, readersCanary64)
	})
}

func TestKustomizationGivesOneResourcePerObject(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		w.write("app/kustomization.yaml", fmt.Sprintf(`
namespace: %s
resources: [web.yaml]
images: [{name: nginx, newTag: "1.28"}]
generatorOptions: {disableNameSuffixHash: true}
secretGenerator: [{name: login, literals: [password=%s]}]`, c.namespace, readersCanary))
		w.write("app/web.yaml", readersDeployment)
		w.config(`
data "kubernetes_kustomization" "app" {
  path = "app"
}
resource "kubernetes_manifest" "app" {
  for_each = data.kubernetes_kustomization.app.ids
  manifest = try(data.kubernetes_kustomization.app.manifests[each.key], data.kubernetes_kustomization.app.secrets[each.key])
}`)
		printed := w.apply()
		expectContains(t, printed, "nginx:1.28", `app["Deployment.apps/`+c.namespace+`/web"]`, `app["Secret/`+c.namespace+`/login"]`)
		expectEqual(t, "password", c.get(c.ref("v1", "Secret", "login")).Text("data", "password"), readersCanary64)
		printed += w.expectEmptyPlan() + w.destroy()
		expectNone(t, printed, readersCanary, readersCanary64)

		w.write("twice/a.yaml", readersDeployment)
		w.write("twice/b.yaml", readersDeployment)
		w.config(`data "kubernetes_kustomization" "twice" { path = "twice" }` + "\n" + `data "kubernetes_kustomization" "typo" { path = "ap" }`)
		expectContains(t, w.fails("plan"), "Deployment web is also in twice/a.yaml", "ap: no such file")
	})
}
