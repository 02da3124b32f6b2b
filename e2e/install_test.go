package e2e

import (
	"bufio"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"hawser.local/hawser/internal/product"
	"hawser.local/hawser/internal/testcluster/child"
	"hawser.local/hawser/internal/testcluster/tfcli"
	"hawser.local/hawser/internal/testcluster/toolbox"
)

var buildDistTool = sync.OnceValues(func() (string, error) {
	return tfcli.Build(context.Background(), tfcli.Module+"/tools/dist", runDir)
})

// dist runs the packaging tool in the workspace's environment.
func (w *workspace) dist(args ...string) string {
	w.t.Helper()
	cmd := exec.CommandContext(w.t.Context(), try(buildDistTool()).or(w.t), args...)
	cmd.Dir = ".."
	for name, value := range w.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	output, err := cmd.CombinedOutput()
	if err != nil {
		w.t.Fatalf("dist %v: %v\n%s", args, err, output)
	}
	return string(output)
}

// asNewUser takes away the rig's own way of finding providers. A proxy then
// stands between the CLI and any registry, and fails the test if it is asked.
func (w *workspace) asNewUser() {
	w.t.Helper()
	delete(w.Env, "TF_CLI_CONFIG_FILE")
	must(w.t, os.Remove(filepath.Join(w.Dir, "providers_override.tf")))
	barrier := httptest.NewServer(http.HandlerFunc(func(answer http.ResponseWriter, request *http.Request) {
		w.t.Errorf("%s tried to reach %s", w.cli.Name, request.Host)
		answer.WriteHeader(http.StatusForbidden)
	}))
	w.t.Cleanup(barrier.Close)
	w.Env["HTTPS_PROXY"] = barrier.URL
}

// follow runs the commands that the packaging tool advised.
func (w *workspace) follow(advice string) {
	w.t.Helper()
	for line := range strings.Lines(advice) {
		switch words := strings.Fields(strings.ReplaceAll(line, "'", "")); {
		case strings.HasPrefix(line, "  export "):
			name, value, _ := strings.Cut(words[1], "=")
			w.Env[name] = value
		case strings.HasPrefix(line, "  rm -r "):
			must(w.t, os.RemoveAll(filepath.Join(w.Dir, words[2])))
		case strings.HasPrefix(line, "  terraform ") && words[1] != "{":
			w.run(words[1:]...)
		}
	}
}

// installedBuild returns the program that init put in the working directory.
func (w *workspace) installedBuild() string {
	w.t.Helper()
	found := try(filepath.Glob(filepath.Join(w.Dir, ".terraform/providers", product.Address, product.Version, "*/terraform-provider-*"))).or(w.t)
	if len(found) != 1 {
		w.t.Fatalf("init installed %v", found)
	}
	return string(try(os.ReadFile(found[0])).or(w.t))
}

// Installing never runs the provider, so small files stand for two builds.
func TestInstallAndReinstall(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.example("custom-resource")
		w.asNewUser()
		install := func(build string) string {
			w.write("build", build)
			return w.dist("install", "-binary", filepath.Join(w.Dir, "build"))
		}
		expectContains(t, install("first"), filepath.Join(w.Home, ".terraform.d", "plugins"))
		w.run("init")
		if output := install("first"); strings.Contains(output, "checksum") {
			t.Errorf("the same build needs no advice:\n%s", output)
		}

		advice := install("second")
		w.run("init")
		expectEqual(t, "before following the advice", w.installedBuild(), "first")
		w.follow(advice)
		expectEqual(t, "after following it", w.installedBuild(), "second")
	})
}

func TestInstallLeavesOpenTofuItsSettings(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.example("custom-resource")
		w.asNewUser()
		w.Env["XDG_CONFIG_HOME"] = filepath.Join(w.Home, ".config")
		must(t, os.MkdirAll(filepath.Join(w.Home, ".config", "opentofu"), 0o700))
		w.write("build", "first")
		w.dist("install", "-binary", filepath.Join(w.Dir, "build"))
		if _, err := os.Stat(filepath.Join(w.Home, ".terraform.d")); err == nil {
			t.Error("~/.terraform.d now exists, so OpenTofu no longer reads XDG_CONFIG_HOME")
		}
		w.run("init")
		expectEqual(t, "installed", w.installedBuild(), "first")
	})
}

func TestInstallFromReleaseZip(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, toolbox.OpenTofu)
	w.example("custom-resource")
	w.asNewUser()
	w.SetVar("kubeconfig_path", w.cluster.Kubeconfig)
	w.SetVar("group", w.cluster.namespace+".example.com")
	dir, platform := t.TempDir(), runtime.GOOS+"_"+runtime.GOARCH
	w.dist("release", "-dir", dir, "-platforms", platform, "-binary", hawser(t).Binary)

	prefix := "terraform-provider-kubernetes_" + product.Version + "_"
	read := func(suffix string) []byte { return try(os.ReadFile(filepath.Join(dir, prefix+suffix))).or(t) }
	var sums []byte
	for _, suffix := range []string{platform + ".zip", "manifest.json"} {
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(read(suffix)), prefix+suffix)
	}
	expectEqual(t, "checksums", string(read("SHA256SUMS")), string(sums))
	expectContains(t, string(read("manifest.json")), `"protocol_versions": ["6.0"]`)

	w.write(filepath.Join("terraform.d/plugins", product.Address, prefix+platform+".zip"), string(read(platform+".zip")))
	w.apply()
	expectEqual(t, "schedule", w.cluster.get(w.cluster.ref(w.cluster.namespace+".example.com/v1", "Backup", "nightly")).Text("spec", "schedule"), "0 3 * * *")
	w.destroy()
}

func TestInstallMirrorSwitchesWithNoEdit(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		old := incumbent(t)
		if w.cli == toolbox.OpenTofu {
			old.Source = "registry.opentofu.org/hashicorp/kubernetes"
		}
		must(t, w.Use(old))
		rigSettings := w.Env["TF_CLI_CONFIG_FILE"]
		w.asNewUser()
		w.Env["TF_CLI_CONFIG_FILE"] = rigSettings
		w.config(`module "app" {
  source    = "./app"
  namespace = var.namespace
}`)
		w.write("app/main.tf", `terraform {
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes", version = "~> 3.0" }
  }
}
variable "namespace" {}
resource "kubernetes_config_map_v1" "app" {
  metadata {
    name      = "app"
    namespace = var.namespace
  }
  data = { owner = try(file("owner"), "incumbent") }
}`)
		w.apply()
		ref := w.cluster.ref("v1", "ConfigMap", "app")
		uid := w.cluster.get(ref).UID()

		w.follow(w.dist("mirror", "-dir", t.TempDir(), "-binary", hawser(t).Binary))
		w.expectEmptyPlan()
		w.write("owner", "hawser")
		w.apply()
		live := w.cluster.get(ref)
		expectEqual(t, "uid", live.UID(), uid)
		expectEqual(t, "manager", live.Items("metadata", "managedFields")[0].Text("manager"), "hawser")
	})
}

func TestDebugModeServesARunningProvider(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		cmd := exec.CommandContext(t.Context(), hawser(t).Binary, "-debug")
		output, input, err := os.Pipe()
		must(t, err)
		defer output.Close()
		cmd.Stdout, cmd.Env = input, []string{"PLUGIN_UNIX_SOCKET_DIR=" + runDir}
		defer try(child.Start(cmd)).or(t).Kill()
		must(t, input.Close())
		for lines := bufio.NewScanner(output); w.Env["TF_REATTACH_PROVIDERS"] == "" && lines.Scan(); {
			_, setting, _ := strings.Cut(lines.Text(), "TF_REATTACH_PROVIDERS=")
			w.Env["TF_REATTACH_PROVIDERS"] = strings.Trim(setting, "'")
		}

		w.example("values-from-other-resources")
		w.asNewUser() // Nothing is installed, so only the running process can answer.
		w.SetVar("kubeconfig_path", w.cluster.Kubeconfig)
		w.apply()
		expectEqual(t, "port", w.cluster.get(w.cluster.ref("v1", "ConfigMap", "database")).Text("data", "port"), "5432")
		w.destroy()
	})
}

func TestVersionReachesFlagAndUserAgent(t *testing.T) {
	t.Parallel()
	output := try(exec.CommandContext(t.Context(), hawser(t).Binary, "-version").Output()).or(t)
	expectEqual(t, "version", string(output), "hawser "+product.Version+"\n")

	w := newWorkspace(t, toolbox.OpenTofu, hawser(t))
	var agent atomic.Value
	w.proxy().Intercept(func(answer http.ResponseWriter, request *http.Request, cluster http.Handler) {
		agent.Store(request.UserAgent())
		cluster.ServeHTTP(answer, request)
	})
	w.config(`data "kubernetes_server_version" "current" {}`)
	w.run("plan")
	expectEqual(t, "user agent", agent.Load(), any("hawser/"+product.Version))
}
