package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"hawser.local/hawser/internal/testcluster"
	"hawser.local/hawser/internal/testcluster/proxy"
)

const oneConfigMap = `
resource "kubernetes_config_map_v1" "map" {
  metadata {
    name      = "map"
    namespace = var.namespace
  }
}
`

func TestAnUnconfiguredProviderAsksNobody(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		p := w.proxy()
		// Everything that a guess could pick up leads to the proxy.
		ambient := fmt.Sprintf(`{apiVersion: v1, kind: Config, current-context: c, contexts: [{name: c, context: {cluster: c}}],
			clusters: [{name: c, cluster: {server: %q, insecure-skip-tls-verify: true}}]}`, p.URL)
		must(t, os.MkdirAll(filepath.Join(w.Home, ".kube"), 0o700))
		w.Env["KUBECONFIG"] = filepath.Join(w.Home, ".kube", "config")
		must(t, os.WriteFile(w.Env["KUBECONFIG"], []byte(ambient), 0o600))
		w.provider(fmt.Sprintf("alias = \"only\"\nhost = %q\ninsecure = true", p.URL))
		w.config(oneConfigMap)
		expectContains(t, w.applyFails(), "No cluster is configured", `config_path = "~/.kube/config"`, "give the resource a provider argument")
		w.provider(`host = ""`)
		expectContains(t, w.applyFails(), "host is empty")
		expectEqual(t, "requests", len(p.Requests()), 0)
	})
}

func TestAWrongTokenIsNotRescuedByAKubeconfig(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.Env["KUBE_CONFIG_PATH"] = w.cluster.Kubeconfig
		w.provider(`token = "wrong-token-canary"`)
		w.config(oneConfigMap)
		output := w.applyFails()
		expectContains(t, output, "Unauthorized", w.cluster.URL, "token")
		expectNone(t, output, "wrong-token-canary")
		w.provider("")
		w.apply()
	})
}

func TestKubeconfigsMergeAsInKubectl(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c := w.cluster
		w.Env["KUBECONFIG"] = strings.Join([]string{filepath.Join(w.Dir, "absent"), c.Kubeconfig}, string(os.PathListSeparator))
		w.config(oneConfigMap)
		w.provider(`config_context = "mistyped"`)
		expectContains(t, w.run("plan"), "Warning", `"mistyped"`, c.Context)
		expectContains(t, w.applyFails(), "Error", `"mistyped"`, c.Context)
		c.expectGone(c.ref("v1", "ConfigMap", "map"))

		w.provider(`load_config_file = true`)
		w.apply()
		w.provider(fmt.Sprintf("kubeconfig = %q", try(testcluster.Kubeconfig(c.Cluster)).or(t)))
		w.expectEmptyPlan()
		w.provider("")
		w.Env["KUBE_HOST"], w.Env["KUBE_CLUSTER_CA_CERT_DATA"] = c.URL, c.CA
		w.Env["KUBE_CLIENT_CERT_DATA"], w.Env["KUBE_CLIENT_KEY_DATA"] = c.ClientCert, c.ClientKey
		w.destroy()
	})
}

// No API server takes basic authentication any more, so a gateway of the test's own does.
func TestBasicAuthentication(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c, p := w.cluster, w.proxy()
		var refused atomic.Int64
		p.Intercept(func(response http.ResponseWriter, r *http.Request, cluster http.Handler) {
			if user, password, _ := r.BasicAuth(); user != "ada" || password != "p:ss word" {
				refused.Add(1)
			} else {
				r.Header.Set("Authorization", "Bearer "+c.Token)
			}
			cluster.ServeHTTP(response, r)
		})
		w.provider(fmt.Sprintf("host = %q\ncluster_ca_certificate = %q\ntls_server_name = \"localhost\"\nusername = \"ada\"\npassword = \"p:ss word\"", p.URL, c.CA))
		w.config(oneConfigMap)
		w.apply()
		w.destroy()
		expectEqual(t, "requests without the header", refused.Load(), 0)
	})
}

func TestAProxyCarriesEveryRequest(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		c, direct := w.cluster, w.proxy()
		tunnel := proxy.StartTunnel(c.URL)
		t.Cleanup(tunnel.Close)
		w.provider(strings.Replace(c.arguments(), c.URL, direct.URL, 1) + fmt.Sprintf("proxy_url = %q", tunnel.URL))
		w.config(oneConfigMap)
		w.apply()
		expectEqual(t, "made", c.exists(c.ref("v1", "ConfigMap", "map")), true)
		w.destroy()
		expectEqual(t, "requests past the proxy", len(direct.Requests()), 0)
	})
}
