package main

import (
	"context"
	"embed"
	"fmt"

	"hawser.local/hawser/internal/documents"
	"hawser.local/hawser/internal/testcluster/tfcli"
)

//go:embed workloads
var files embed.FS

// A workload makes size groups of objects, from HCL or from files.
type workload struct {
	name string
	size int
	// perGroup counts the objects in a group that is written in HCL.
	perGroup int
	input    input
	files    configurations

	documents []documents.Document // What input gave.
}

// configurations lists files under workloads/ for each contender that takes part.
type configurations map[string][]string

// dropIn is a configuration for the providers that have the incumbent's schema.
func dropIn(names ...string) configurations {
	return configurations{subject: names, "incumbent": names, "nothing": names}
}

func (c configurations) and(contender string, names ...string) configurations {
	c[contender] = names
	return c
}

const bundleFile = "bundle.tf"

var workloads = []workload{
	{name: "app", size: 1, perGroup: 3, files: dropIn("apps.tf")},
	{name: "apps", size: 100, perGroup: 3, files: dropIn("apps.tf")},
	{name: "maps", size: 1000, perGroup: 1, files: dropIn("maps.tf")},
	{name: "manifests", size: 50, perGroup: 2, files: dropIn("objects.tf", "manifests.tf").and("alekc", "objects.tf", "kubectl.tf")},
	{name: "stack", size: 10, input: stack, files: configurations{subject: {bundleFile}, "alekc": {"kubectl_files.tf"}, "kubectl": {}}},
	{name: "bundle", size: 1000, input: smallMaps, files: configurations{subject: {bundleFile}, "incumbent": {"maps.tf"}}},
	{name: "big-bundle", size: 10_000, input: smallMaps, files: configurations{subject: {bundleFile}}},
}

func (w workload) objects() int { return w.size*w.perGroup + len(w.documents) }

func (w workload) String() string { return fmt.Sprintf("%s (%d objects)", w.name, w.objects()) }

// A contender is a provider to measure or, with no local name, kubectl itself.
type contender struct {
	name      string
	localName string
	settings  string // For its provider block, besides the connection.
	get       func(ctx context.Context, dir string) (tfcli.Provider, error)
}

// subject names the contender that the others' times are relative to.
const subject = "hawser"

var contenders = []contender{
	{name: subject, localName: "kubernetes", get: tfcli.Hawser},
	{name: "incumbent", localName: "kubernetes", get: published(tfcli.Incumbent)},
	{name: "alekc", localName: "kubectl", settings: "load_config_file = false", get: published(tfcli.Kubectl)},
	{name: "kubectl", get: kubectlProgram},
	{name: "nothing", localName: "kubernetes", get: buildNothing},
}

func buildNothing(ctx context.Context, dir string) (tfcli.Provider, error) {
	binary, err := tfcli.Build(ctx, tfcli.Module+"/tools/bench/nothing", dir)
	return tfcli.Provider{Source: tfcli.HawserSource, Version: "0.0.1", Binary: binary}, err
}

func published(get func(context.Context) (tfcli.Provider, error)) func(context.Context, string) (tfcli.Provider, error) {
	return func(ctx context.Context, _ string) (tfcli.Provider, error) { return get(ctx) }
}

// A step is one timed command. Steps run in this order.
type step struct {
	name     string
	revision string // Of the objects, from this step on.
	args     []string
	summary  string // What the CLI must report, with N for the number of resources.
}

var steps = []step{
	{"create", "1", []string{"apply", "-auto-approve"}, " N added, 0 changed, 0 destroyed"},
	{"plan", "", []string{"plan"}, "infrastructure matches the configuration"},
	{"update", "2", []string{"apply", "-auto-approve"}, " 0 added, N changed, 0 destroyed"},
	{"destroy", "", []string{"destroy", "-auto-approve"}, " N destroyed"},
}
