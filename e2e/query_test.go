package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster/proxy"
)

func listBlock(resource, name, arguments, config string) string {
	return fmt.Sprintf("list %q %q {\n  provider = kubernetes\n  %s\n  config {\n%s\n  }\n}\n", resource, name, arguments, config)
}

func TestQueryAdoptsWhatIsRunning(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.needsCLI("1.14", "")
		c := w.cluster
		refs := w.makeRunning("apply", 0)
		gadgets := c.defineKind(`{type: object, properties: {size: {type: integer}, colour: {type: string, default: server-grey}}}`)
		gadget := c.ref(gadgets, "Gadget", "it")
		try(c.As("kubectl-create").Create(t.Context(), gadget.Outline().With(object.Path{"spec", "size"}, 3))).or(t)
		inNamespace := fmt.Sprintf("namespace = %q", c.namespace)
		query := listBlock("kubernetes_manifest", "gadget", "", fmt.Sprintf("api_version = %q\nkind = \"Gadget\"\n%s", gadgets, inNamespace))
		for _, ref := range refs {
			config := inNamespace
			if ref.Namespace == "" {
				config = fmt.Sprintf(`field_selector = "metadata.name=%s"`, ref.Name)
			}
			w.write(ref.Kind+".tfquery.hcl", listBlock(currentTypeOf(ref), "it", "", config))
		}
		// Controllers made all of these.
		query += listBlock("kubernetes_replica_set_v1", "it", "", inNamespace) + listBlock("kubernetes_endpoint_slice_v1", "it", "", inNamespace) +
			listBlock("kubernetes_endpoints_v1", "it", "", inNamespace) + listBlock("kubernetes_flow_schema_v1", "it", "", `field_selector = "metadata.name=catch-all"`) +
			listBlock("kubernetes_cluster_role_v1", "built_in", "", `label_selector = "kubernetes.io/bootstrapping"`)
		refs = append(refs, gadget)
		w.write("all.tfquery.hcl", query)
		p := w.proxy()
		output := w.run("query", "-json", "-generate-config-out=generated.tf")
		expectNone(t, output, "hunter2", "aHVudGVyMi")
		expectNone(t, w.generated(), append(serverNoise, "hunter2", "aHVudGVyMi", "server-grey")...)
		expectContains(t, w.apply(), fmt.Sprintf("%d imported, 0 added, 0 changed, 0 destroyed", len(refs)))
		expectOnlyReads(t, p)
		w.expectHarmlessUpdate(refs)
	})
}

func TestQuerySelectsAndPages(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.needsCLI("1.14", "")
		c, there := w.cluster, w.cluster.second()
		for i := range 5 {
			c.put(fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {name: map-%d, labels: {%s: "%d"}}}`, i, c.namespace, i%2))
		}
		owner := c.get(c.ref("v1", "ConfigMap", "map-0"))
		c.put(fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {name: map-owned, labels: {%s: "1"},
			ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: map-0, uid: %s, controller: true}]}}`, c.namespace, owner.UID()))
		there.put(`{apiVersion: v1, kind: Secret, metadata: {name: map-there}, stringData: {password: hunter2-hunter2}}`)
		p := w.proxy()
		w.provider(fmt.Sprintf("host = %q\ntoken = %q\ncluster_ca_certificate = %q\nclusters = { there = { config_path = %q } }", p.URL, c.Token, c.CA, there.Kubeconfig))
		p.Intercept(func(out http.ResponseWriter, r *http.Request, cluster http.Handler) {
			r.URL.RawQuery = strings.Replace(r.URL.RawQuery, "limit=500", "limit=2", 1)
			cluster.ServeHTTP(out, r)
		})
		const maps = "kubernetes_config_map_v1"
		inNamespace := fmt.Sprintf("namespace = %q\n", c.namespace)
		w.write("all.tfquery.hcl", listBlock(maps, "all", "", inNamespace)+
			listBlock(maps, "odd", "", fmt.Sprintf(`label_selector = "%s in (1, 3)"`, c.namespace))+
			listBlock(maps, "owned", "", fmt.Sprintf("label_selector = \"%s=1\"\ninclude_owned = true", c.namespace))+
			listBlock(maps, "named", "", inNamespace+`field_selector = "metadata.name=map-4"`)+
			listBlock(maps, "hostile", "", inNamespace+`field_selector = "metadata.name=a&watch"`)+
			listBlock(maps, "few", "limit = 3", inNamespace)+
			listBlock("kubernetes_manifest", "there", "include_resource = true", inNamespace+"cluster = \"there\"\napi_version = \"v1\"\nkind = \"Secret\""))
		output := w.run("query", "-json")
		found := map[string]string{}
		for line := range strings.Lines(output) {
			if message, _ := object.Decode([]byte(line)); message.Text("type") == "list_resource_found" {
				address := message.Text("list_resource_found", "address")
				found[regexp.MustCompile(`\w+$`).FindString(address)] += strings.TrimPrefix(message.Text("list_resource_found", "identity", "name"), "map")
			}
		}
		expectEqual(t, "the results", found, map[string]string{"all": "-0-1-2-3-4", "odd": "-1-3", "owned": "-1-3-owned", "named": "-4", "few": "-0-1-2", "there": "-there"})
		expectEqual(t, "warnings of a limit", strings.Count(output, "Only the first"), 1)
		expectNone(t, output, "hunter2", "aHVudGVyMi")
		expectEqual(t, "a later page was asked for", slices.ContainsFunc(p.Requests(), func(r proxy.Request) bool { return r.Query.Has("continue") }), true)

		w.write("all.tfquery.hcl", listBlock(maps, "field", "", `field_selector = "data.a=b"`)+
			listBlock("kubernetes_manifest", "kind", "", "api_version = \"absent.example.com/v1\"\nkind = \"Thing\""))
		expectContains(t, w.fails("query"), "Cannot list ConfigMap objects on", "data.a", `does not serve the kind "Thing"`)
		w.write("all.tfquery.hcl", listBlock(maps, "label", "", `label_selector = "app in web"`))
		expectContains(t, w.fails("query"), "Invalid label_selector")
	})
}
