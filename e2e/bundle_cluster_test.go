package e2e

import (
	"fmt"
	"testing"

	"hawser.local/hawser/internal/testcluster/toolbox"
)

func TestBundleAcrossClusters(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		first, second := w.cluster, w.cluster.second()
		connect := func(a cluster) {
			w.provider(fmt.Sprintf(`clusters = { a = { config_path = %q }, alias = { config_path = %q }, b = { config_path = %q } }`,
				a.Kubeconfig, first.Kubeconfig, second.Kubeconfig))
		}
		settings := first.ref("v1", "ConfigMap", "settings")
		w.bundleFile("app.yaml", bundledMap("settings", "a: b"))
		connect(first)
		w.bundleOfFiles(`cluster = "a"`)
		w.apply()
		before := first.uidsOf(settings)

		connect(second)
		for _, command := range [][]string{{"plan"}, {"destroy", "-auto-approve", "-refresh=false"}} {
			expectContains(t, w.fails(command...), "belongs to a different cluster", "KUBE_ACCEPT_CLUSTER")
		}

		connect(first)
		w.bundleOfFiles(`cluster = "alias"`)
		expectContains(t, w.apply(), "0 added, 1 changed, 0 destroyed")
		expectEqual(t, "uids", first.uidsOf(settings), before)

		w.bundleOfFiles("cluster = \"b\"\ndeletion { keep = true }")
		expectContains(t, w.apply(), "1 added, 0 changed, 1 destroyed")
		first.expectGone(settings)
		w.destroy()
		expectEqual(t, "kept in the second cluster", second.exists(settings), true)
	})
}

func TestBundleFollowsAnUnknownConnection(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		first, second := w.cluster, w.cluster.second()
		p := w.proxy()
		w.provider(`
host                   = terraform_data.cluster.output.host
token                  = terraform_data.cluster.output.token
cluster_ca_certificate = terraform_data.cluster.output.ca`)
		lead := func(host string, c cluster) {
			w.write("cluster.tf", fmt.Sprintf(`resource "terraform_data" "cluster" { input = { host = %q, token = %q, ca = %q } }`, host, c.Token, c.CA))
		}
		w.bundleFile("app.yaml", bundledMap("settings", "a: b"), `{apiVersion: v1, kind: Secret, metadata: {name: login}}`)
		w.bundleOfFiles("")
		lead(p.URL, first)
		w.apply()

		p.Reset()
		w.apply("-replace=terraform_data.cluster")
		expectOnlyReads(t, p)

		lead(second.URL, second)
		second.awaitAgeOf(second.ref("v1", "Namespace", "kube-system"))
		expectContains(t, w.applyFails(), "belongs to a different cluster")
		w.accept(second)
		w.apply()
		expectEqual(t, "data in the new cluster", second.get(second.ref("v1", "ConfigMap", "settings")).Text("data", "a"), "b")
		w.expectEmptyPlan()
	})
}

func TestBundleGivesUpOnAnUnservedVersion(t *testing.T) {
	w := onlyUnder(t, toolbox.Terraform)
	w.bundleFile("app.yaml", bundledMap("settings", "a: b"), `{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}}`)
	w.bundleOfFiles("")
	w.apply()
	w.bundleFile("app.yaml", bundledMap("settings", "a: b"), `{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: web}}`)
	w.bundleOfFiles(`timeouts { create = "1s" }`)
	expectContains(t, w.applyFails(), "serves it as policy/v1, and not as policy/v1beta1")
}

func TestBundleInOneNamespace(t *testing.T) {
	w := onlyUnder(t, toolbox.Terraform)
	c := w.cluster
	w.connect(c.URL, try(c.ConfinedToken(t.Context(), c.namespace)).or(t))
	w.bundleFile("app.yaml", bundledDeployment("web", "image: nginx"), `{apiVersion: v1, kind: ConfigMap, metadata: {name: held, finalizers: [example.com/never]}}`)
	w.bundleOfFiles("deletion { remove_finalizers = true }")
	w.apply()
	w.expectEmptyPlan()
	w.destroy()
	c.expectGone(c.ref("v1", "ConfigMap", "held"), c.ref("apps/v1", "Deployment", "web"))
}

func TestBundleSpendsOneRequestOnEachObject(t *testing.T) {
	w := onlyUnder(t, toolbox.Terraform)
	p := w.proxy()
	const objects = 400
	var documents []string
	for i := range objects {
		documents = append(documents, bundledMap(fmt.Sprint("map-", i), "a: b"))
	}
	w.bundleFile("app.yaml", documents...)
	w.bundleOfFiles("")
	w.apply()
	expectEqual(t, "writes", len(p.Writes()), objects)
	if others := len(p.Requests()) - objects; others > 40 {
		t.Errorf("the create made %d other requests", others)
	}
	p.Reset()
	w.expectEmptyPlan()
	if reads := len(p.Requests()); reads >= objects {
		t.Errorf("the refresh made %d requests", reads)
	}
}
