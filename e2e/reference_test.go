package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"hawser.local/hawser/internal/product"
	"hawser.local/hawser/internal/testcluster"
	"hawser.local/hawser/internal/testcluster/tfcli"
	"hawser.local/hawser/internal/testcluster/toolbox"
)

// TestReferenceExamples runs every example of the reference pages, as it is
// written. Some affect a whole cluster, so they have one of their own, and
// their names are fixed, so the CLIs take turns.
func TestReferenceExamples(t *testing.T) {
	t.Parallel()
	c := try(testcluster.Start(t.Context(), t.TempDir(), testcluster.Full)).or(t)
	t.Cleanup(c.Stop)
	for _, namespace := range []string{"shop", "platform", "team-a"} {
		must(t, c.CreateNamespace(t.Context(), namespace))
	}
	must(t, c.ApplyYAML(t.Context(), string(try(os.ReadFile("testdata/reference.yaml")).or(t))))

	for _, cli := range []toolbox.Tool{toolbox.Terraform, toolbox.OpenTofu} {
		passed := t.Run(cli.Name, func(t *testing.T) {
			w := &workspace{Workspace: try(tfcli.New(t.Context(), cli, t.TempDir(), hawser(t))).or(t), t: t, cli: cli, cluster: cluster{c, t, "shop"}}
			must(t, os.Mkdir(filepath.Join(w.Home, ".kube"), 0o700))
			must(t, os.Symlink(c.Kubeconfig, filepath.Join(w.Home, ".kube", "config")))
			must(t, w.CopyModule("../examples/provider"))
			// The later examples read and act on the objects that the resources make.
			modules := w.referenceModules("", "resources", "functions")
			w.applyWithoutWarnings()
			w.referenceModules(strings.Join(modules, ", "), "data-sources", "ephemeral-resources", "actions")
			w.run("init")
			w.applyWithoutWarnings()
			w.expectEmptyPlan()
			w.expectReferenceQueriesToFind()
			w.destroy()
			w.cluster.expectGone(w.cluster.ref("apps/v1", "Deployment", "web"), w.cluster.ref("v1", "Namespace", "payments"))
		})
		if !passed {
			return // What it left would fail the next CLI too.
		}
	}
}

func (w *workspace) applyWithoutWarnings() {
	w.t.Helper()
	for _, warning := range strings.Split(w.apply(), "Warning:")[1:] {
		if !strings.Contains(warning, "v1 Endpoints is deprecated") {
			w.t.Errorf("an example gives a warning:%s", warning)
		}
	}
}

// referenceExample is a folder of examples/, with the text of its configuration.
type referenceExample struct{ family, name, dir, text string }

// An example says what it needs in a comment, for its reader and for this test.
var (
	exampleNeedsKubernetes = regexp.MustCompile(`# Needs Kubernetes (\d+\.\d+)`)
	exampleNeedsCLI        = regexp.MustCompile(`# Needs Terraform (\d+\.\d+)(?: or OpenTofu (\d+\.\d+))?`)
	exampleVariable        = regexp.MustCompile(`(?m)^variable "(\w+)"`)
)

// referenceExamples returns the examples that this CLI and cluster can run, and skips the others aloud.
func (w *workspace) referenceExamples(families ...string) (runnable []referenceExample) {
	w.t.Helper()
	for _, family := range families {
		for _, file := range try(filepath.Glob(filepath.Join("../examples", family, "*", strings.TrimSuffix(family, "s")+".tf*"))).or(w.t) {
			e := referenceExample{family, filepath.Base(filepath.Dir(file)), filepath.Dir(file), string(try(os.ReadFile(file)).or(w.t))}
			cli, kubernetes := exampleNeedsCLI.FindStringSubmatch(e.text), exampleNeedsKubernetes.FindStringSubmatch(e.text)
			if (cli == nil || w.hasCLI(cli[1], cli[2])) && (kubernetes == nil || w.cluster.has(kubernetes[1])) {
				runnable = append(runnable, e)
				continue
			}
			w.t.Run(family+"/"+e.name, func(t *testing.T) { t.Skip("needs a newer CLI or Kubernetes; see the top of ", file) })
		}
	}
	return runnable
}

// referenceModules makes each example a module, and returns their addresses.
func (w *workspace) referenceModules(after string, families ...string) (addresses []string) {
	w.t.Helper()
	for _, e := range w.referenceExamples(families...) {
		name := e.family + "-" + e.name
		must(w.t, os.CopyFS(filepath.Join(w.Dir, name), os.DirFS(e.dir)))
		w.write(name+"/versions.tf", fmt.Sprintf("terraform {\nrequired_providers {\nkubernetes = { source = %q }\n}\n}\n", product.Address))
		call := fmt.Appendf(nil, "module %q {\nsource = \"./%[1]s\"\ndepends_on = [%s]\n", name, after)
		for _, variable := range exampleVariable.FindAllStringSubmatch(e.text, -1) {
			call = fmt.Appendf(call, "%s = \"example-%[1]s\"\n", variable[1])
		}
		w.write(name+".tf", string(call)+"}\n")
		addresses = append(addresses, "module."+name)
	}
	return addresses
}

// expectReferenceQueriesToFind runs the list resources' examples, each of which must find an object.
func (w *workspace) expectReferenceQueriesToFind() {
	w.t.Helper()
	examples := w.referenceExamples("list-resources")
	if len(examples) == 0 {
		return
	}
	for _, e := range examples {
		w.write(e.name+".tfquery.hcl", e.text)
	}
	found := map[string]bool{}
	for line := range strings.Lines(try(w.Run(w.t.Context(), "query", "-json")).or(w.t).Stdout) {
		var message struct {
			Found struct {
				Type string `json:"resource_type"`
			} `json:"list_resource_found"`
		}
		must(w.t, json.Unmarshal([]byte(line), &message))
		found[message.Found.Type] = true
	}
	for _, e := range examples {
		if !found[e.name] {
			w.t.Errorf("the query of %s found nothing", e.dir)
		}
	}
}
