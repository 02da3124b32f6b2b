package e2e

import (
	"context"
	"fmt"
	"testing"

	"hawser.local/hawser/internal/testcluster/proxy"
	"hawser.local/hawser/internal/testcluster/tfcli"
	"hawser.local/hawser/internal/testcluster/toolbox"
)

// workspace is a test's root module, whose methods end the test on an error and
// return what the CLI printed. It starts with provider.tf, which connects to the
// shared Full cluster and declares var.namespace, the test's own.
type workspace struct {
	*tfcli.Workspace
	t       *testing.T
	cli     toolbox.Tool
	cluster cluster
}

// forEachCLI runs a test under Terraform and under OpenTofu, in parallel with all others.
func forEachCLI(t *testing.T, test func(*testing.T, *workspace)) {
	t.Helper()
	t.Parallel()
	for _, cli := range []toolbox.Tool{toolbox.Terraform, toolbox.OpenTofu} {
		t.Run(cli.Name, func(t *testing.T) {
			t.Parallel()
			test(t, newWorkspace(t, cli, providerUnderTest(t)))
		})
	}
}

// onlyUnder is forEachCLI for a test of what the provider alone decides.
func onlyUnder(t *testing.T, cli toolbox.Tool) *workspace {
	t.Helper()
	t.Parallel()
	return newWorkspace(t, cli, providerUnderTest(t))
}

func newWorkspace(t *testing.T, cli toolbox.Tool, providers ...tfcli.Provider) *workspace {
	t.Helper()
	w := &workspace{
		Workspace: try(tfcli.New(t.Context(), cli, t.TempDir(), providers...)).or(t),
		t:         t,
		cli:       cli,
		cluster:   enter(t, try(fullCluster()).or(t), uniqueName()),
	}
	w.failOnRaces()
	w.SetVar("namespace", w.cluster.namespace)
	w.provider(fmt.Sprintf("config_path = %q", w.cluster.Kubeconfig))
	return w
}

func (w *workspace) write(name, content string) {
	w.t.Helper()
	must(w.t, w.Write(name, content))
}

// config replaces main.tf.
func (w *workspace) config(text string) {
	w.t.Helper()
	w.write("main.tf", text)
}

// provider replaces the body of the provider block.
func (w *workspace) provider(body string) {
	w.t.Helper()
	w.write("provider.tf", "variable \"namespace\" {}\n\nprovider \"kubernetes\" {\n"+body+"\n}\n")
}

// connect logs in with a token to the cluster, or to a proxy in front of it.
func (w *workspace) connect(host, token string) {
	w.t.Helper()
	w.provider(fmt.Sprintf("host = %q\ntoken = %q\ncluster_ca_certificate = %q", host, token, w.cluster.CA))
}

// proxy puts a recording proxy between the provider and the cluster.
func (w *workspace) proxy() *proxy.Proxy {
	w.t.Helper()
	p := try(proxy.Start(w.cluster.Cluster, 0)).or(w.t)
	w.t.Cleanup(p.Close)
	w.connect(p.URL, w.cluster.Token)
	return p
}

// useClusterTool lets the configuration start clusters of its own, as
// examples/cluster-and-contents does.
func (w *workspace) useClusterTool() {
	w.t.Helper()
	w.UseClusterTool(try(buildClusterTool()).or(w.t))
	w.t.Cleanup(func() { must(w.t, w.StopClusters(context.WithoutCancel(w.t.Context()))) })
}

func (w *workspace) run(args ...string) string {
	w.t.Helper()
	return try(w.Run(w.t.Context(), args...)).or(w.t).Text()
}

// fails runs a command that must end with an error.
func (w *workspace) fails(args ...string) string {
	w.t.Helper()
	result, err := w.Run(w.t.Context(), args...)
	if result.ExitCode != 1 {
		w.t.Fatalf("%v ended with code %d (%v), not with an error:\n%s", args, result.ExitCode, err, result.Text())
	}
	return result.Text()
}

func (w *workspace) apply(args ...string) string {
	w.t.Helper()
	return try(w.Apply(w.t.Context(), args...)).or(w.t).Text()
}

func (w *workspace) applyFails(args ...string) string {
	w.t.Helper()
	return w.fails(append([]string{"apply", "-auto-approve"}, args...)...)
}

func (w *workspace) plan(args ...string) *tfcli.Plan {
	w.t.Helper()
	return try(w.Plan(w.t.Context(), args...)).or(w.t)
}

func (w *workspace) expectEmptyPlan(args ...string) string {
	w.t.Helper()
	return try(w.ExpectEmptyPlan(w.t.Context(), args...)).or(w.t).Text()
}

// destroy also checks that the state ends up empty.
func (w *workspace) destroy() string {
	w.t.Helper()
	output := try(w.Destroy(w.t.Context())).or(w.t).Text()
	for address := range w.state().Instances {
		w.t.Errorf("%s is in the state after destroy", address)
	}
	return output
}

func (w *workspace) importAs(address, id string) {
	w.t.Helper()
	w.run("import", address, id)
}

func (w *workspace) state() *tfcli.State {
	w.t.Helper()
	return try(w.State()).or(w.t)
}

func (w *workspace) switchTo(provider tfcli.Provider) {
	w.t.Helper()
	must(w.t, w.Switch(w.t.Context(), provider))
}
