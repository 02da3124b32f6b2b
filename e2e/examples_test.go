package e2e

import (
	"context"
	"encoding/base64"
	"os"
	"path/filepath"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/product"
	"hawser.local/hawser/internal/testcluster"
	"hawser.local/hawser/internal/testcluster/tfcli"
)

// example makes a folder of examples/ the workspace's whole configuration.
func (w *workspace) example(name string) {
	w.t.Helper()
	must(w.t, os.Remove(filepath.Join(w.Dir, "provider.tf")))
	must(w.t, w.CopyModule(filepath.Join("..", "examples", name)))
	// The workspace overrides the source, so a wrong one would go unnoticed.
	expectContains(w.t, string(try(os.ReadFile(filepath.Join(w.Dir, "main.tf"))).or(w.t)), `"`+product.Address+`"`)
}

func TestExampleTwoClusters(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		staging, production := w.cluster, w.cluster.second()
		w.example("two-clusters")
		// The current context is the other cluster's, so the named one has to win.
		w.write("kubeconfig", try(testcluster.Kubeconfig(production.Cluster, staging.Cluster)).or(t))
		w.SetVar("kubeconfig_path", "kubeconfig")
		w.SetVar("staging_context", staging.Context)
		w.SetVar("production_host", production.URL)
		w.SetVar("production_ca_certificate", production.CA)
		w.SetVar("production_client_certificate", production.ClientCert)
		w.SetVar("production_client_key", production.ClientKey)
		w.SetVar("production_token", try(production.ConfinedToken(t.Context(), production.namespace)).or(t))

		w.apply()
		environment, release := staging.ref("v1", "ConfigMap", "environment"), staging.ref("v1", "ConfigMap", "release")
		expectEqual(t, "by context", staging.get(environment).Text("data", "name"), "staging")
		expectEqual(t, "by certificate", production.get(environment).Text("data", "name"), "production")
		expectEqual(t, "by token", production.get(release).Text("data", "version"), "1.4.2")
		staging.expectGone(release)

		w.expectEmptyPlan()
		w.destroy()
		staging.expectGone(environment)
		production.expectGone(environment, release)
	})
}

func TestExampleExecLogin(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		const address = "192.0.2.10"
		c := w.cluster
		c.namespace += "-shop"
		w.example("exec-login")
		w.SetVar("namespace", c.namespace)
		w.SetVar("host", c.URL)
		w.SetVar("ca_certificate", c.CA)
		w.SetVar("token_file", filepath.Join(c.Dir, "token"))
		service := c.ref("v1", "Service", "web")
		c.playLoadBalancer(service, address)

		w.apply()
		pod := c.get(c.ref("v1", "Pod", "status-page"))
		expectEqual(t, "pod phase", pod.Text("status", "phase"), "Running")
		expectEqual(t, "probe port", pod.Items("spec", "containers")[0].Get("livenessProbe", "httpGet", "port"), any(int64(80)))
		deployment := c.get(c.ref("apps/v1", "Deployment", "web"))
		expectEqual(t, "ready replicas", deployment.Get("status", "readyReplicas"), any(int64(2)))
		expectEqual(t, "limits", deployment.Items("spec", "template", "spec", "containers")[0].Map("resources", "limits"),
			object.Object{"cpu": "500m", "memory": "512Mi"})
		expectEqual(t, "selector", c.get(service).Map("spec", "selector"), object.Object{"tier": "frontend"})
		expectEqual(t, "address", w.state().Outputs.Text("address"), address)

		w.expectEmptyPlan()
		w.destroy()
		c.expectGone(c.ref("v1", "Namespace", c.namespace))
	})
}

// playLoadBalancer gives a service an address once it exists, as a cloud would.
func (c cluster) playLoadBalancer(service object.Ref, ip string) {
	patch := object.Object{"status": object.Object{"loadBalancer": object.Object{"ingress": []object.Object{{"ip": ip}}}}}
	go func() {
		// It gives up only when the test has ended.
		_ = wait.PollUntilContextCancel(c.t.Context(), 200*time.Millisecond, false, func(ctx context.Context) (bool, error) {
			_, err := c.As("cloud").Subresource("status").Patch(ctx, service, types.MergePatchType, patch)
			return err == nil, nil
		})
	}()
}

func TestExampleCustomResource(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		group := c.namespace + ".example.com"
		w.example("custom-resource")
		w.SetVar("kubeconfig_path", c.Kubeconfig)
		w.SetVar("group", group)

		w.apply()
		expectEqual(t, "spec", c.get(c.ref(group+"/v1", "Backup", "nightly")).Map("spec"),
			object.Object{"schedule": "0 3 * * *", "keep": int64(7)})

		w.expectEmptyPlan()
		w.destroy()
		c.expectGone(c.ref("apiextensions.k8s.io/v1", "CustomResourceDefinition", "backups."+group))
	})
}

// The two examples whose kubeconfig is written during the apply, each with the
// arguments that make it write a lost file again.
var kubeconfigWriters = map[string][]string{
	"kubeconfig-from-local-file":  nil,
	"kubeconfig-from-provisioner": {"-replace=terraform_data.kubeconfig"},
}

// forEachKubeconfigWriter runs a scenario that ends with the pod applied, and
// checks the rest of the pod's life.
func forEachKubeconfigWriter(t *testing.T, scenario func(t *testing.T, w *workspace, pod object.Ref, rewrite []string)) {
	t.Helper()
	t.Parallel()
	for name, rewrite := range kubeconfigWriters {
		t.Run(name, func(t *testing.T) {
			forEachCLI(t, func(t *testing.T, w *workspace) {
				pod := w.cluster.ref("v1", "Pod", "web")
				w.example(name)
				must(t, w.Use(try(tfcli.Local(t.Context())).or(t)))
				w.SetVar("kubeconfig", try(testcluster.Kubeconfig(w.cluster.Cluster)).or(t))

				scenario(t, w, pod, rewrite)
				expectEqual(t, "pod phase", w.cluster.get(pod).Text("status", "phase"), "Running")

				w.expectEmptyPlan()
				w.destroy()
				w.cluster.expectGone(pod)
			})
		})
	}
}

func TestExampleKubeconfigIsNew(t *testing.T) {
	forEachKubeconfigWriter(t, func(_ *testing.T, w *workspace, _ object.Ref, _ []string) { w.apply() })
}

func TestExampleKubeconfigPointedElsewhere(t *testing.T) {
	forEachKubeconfigWriter(t, func(t *testing.T, w *workspace, pod object.Ref, _ []string) {
		elsewhere := w.cluster.second()
		w.write("kubeconfig", try(testcluster.Kubeconfig(elsewhere.Cluster)).or(t))
		w.apply()
		elsewhere.expectGone(pod)
	})
}

func TestExampleKubeconfigIsAbsentAgain(t *testing.T) {
	forEachKubeconfigWriter(t, func(t *testing.T, w *workspace, pod object.Ref, rewrite []string) {
		w.apply()
		uid := w.cluster.get(pod).UID()
		must(t, os.Remove(filepath.Join(w.Dir, "kubeconfig")))
		w.apply(rewrite...)
		expectEqual(t, "pod uid", w.cluster.get(pod).UID(), uid)
	})
}

func TestExampleValuesFromOtherResources(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		w.example("values-from-other-resources")
		w.SetVar("kubeconfig_path", c.Kubeconfig)

		w.apply()
		settings, secret := c.ref("v1", "ConfigMap", "database"), c.ref("v1", "Secret", "database")
		password := w.state().Instances["terraform_data.database"].Attributes.Text("id")
		expectEqual(t, "config map", c.get(settings).Map("data"), object.Object{"host": "db.example.com", "port": "5432"})
		expectEqual(t, "secret", c.get(secret).Map("data"),
			object.Object{"username": "c2hvcA==", "password": base64.StdEncoding.EncodeToString([]byte(password))})

		w.expectEmptyPlan()
		w.destroy()
		c.expectGone(settings, secret)
	})
}

func TestExampleClusterAndContents(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.example("cluster-and-contents")
		w.useClusterTool()

		w.apply()
		c := w.cluster.through(try(testcluster.Connect(w.state().Outputs.Text("cluster_dir"))).or(t))
		c.namespace = "shop"
		expectEqual(t, "config map", c.get(c.ref("v1", "ConfigMap", "web")).Text("data", "GREETING"), "hello")
		expectEqual(t, "ready replicas", c.get(c.ref("apps/v1", "Deployment", "web")).Get("status", "readyReplicas"), any(int64(2)))
		expectEqual(t, "selector", c.get(c.ref("v1", "Service", "web")).Text("spec", "selector", "app"), "web")
		expectEqual(t, "schedule", c.get(c.ref("example.com/v1", "Backup", "nightly")).Text("spec", "schedule"), "0 3 * * *")

		w.expectEmptyPlan()
		w.destroy()
		if _, err := c.Get(t.Context(), c.ref("v1", "Namespace", "default")); err == nil {
			t.Error("the cluster still answers after destroy")
		}
	})
}
