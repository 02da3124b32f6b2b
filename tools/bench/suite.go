package main

import (
	"context"
	"embed"
	"fmt"

	"hawser.local/hawser/internal/documents"
	"hawser.local/hawser/internal/product"
	"hawser.local/hawser/internal/testcluster"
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
	// scenery is what the cluster holds beforehand.
	scenery input
	level   testcluster.Level
	// settings go in Hawser's provider block, and flags on each command.
	settings string
	flags    []string
	// steps are those that the workload has, if not all.
	steps []step

	documents []documents.Document // What input gave.
}

// configurations lists files under workloads/ for each contender that takes part.
type configurations map[string][]string

// dropIn is a configuration for the providers that have the incumbent's schema.
func dropIn(names ...string) configurations {
	return configurations{subject: names, incumbent: names, floor: names}
}

func (c configurations) and(contender string, names ...string) configurations {
	c[contender] = names
	return c
}

const bundleFile = "bundle.tf"

// operators stands for what a cluster's operators install: 4 MB of definitions.
var operators = times(10, definition(31))

// usual are the workloads that run by default.
var usual = []workload{
	{name: "app", size: 1, perGroup: 3, files: dropIn("apps.tf")},
	{name: "apps", size: 100, perGroup: 3, files: dropIn("apps.tf")},
	{name: "maps", size: 1000, perGroup: 1, files: dropIn("maps.tf")},
	{name: "manifests", size: 50, perGroup: 2, scenery: operators, files: dropIn("objects.tf", "manifests.tf").and("alekc", "objects.tf", "kubectl.tf")},
	{name: "stack", size: 10, input: stack, files: configurations{subject: {bundleFile}, "alekc": {"kubectl_files.tf"}, "kubectl": {}}},
	{name: "bundle", size: 1000, input: perItem(smallMap), files: configurations{subject: {bundleFile}, incumbent: {"maps.tf"}}},
	{name: "big-bundle", size: 10_000, input: perItem(smallMap), files: configurations{subject: {bundleFile}}},
}

var slowApps = together(times(1, space), perItem(slowApp))

// wide are the workloads that look for gaps.
var wide = []workload{
	{name: "spread", size: 1000, perGroup: 1, scenery: times(200, space), files: dropIn("spread.tf")},
	{name: "few", size: 20, perGroup: 1, files: dropIn("maps.tf")},
	{name: "crowded", size: 20, perGroup: 1, scenery: times(20_000, othersMap), files: dropIn("maps.tf")},
	{name: "many-kinds", size: 50, perGroup: 2, scenery: together(times(500, definition(0)), times(1, deadAPI)), files: dropIn("objects.tf", "manifests.tf")},
	{name: "big-kinds", size: 2, input: perItem(definition(80)), files: dropIn("definitions.tf")},
	{name: "big-pods", size: 10, perGroup: 1, files: dropIn("pods.tf")},
	{name: "fleet", size: 300, perGroup: 1, files: configurations{subject: {"fleet.tf"}},
		settings: `clusters = { for i in range(10) : "cluster-${i}" => local.connection }`},
	{name: "import", size: 300, perGroup: 1, scenery: perItem(smallMap), files: configurations{subject: {"import.tf"}, incumbent: {"import.tf"}},
		steps: []step{{"create", "1", steps[0].args, " N imported, 0 added, 0 changed"}}},
	{name: "reads", size: 100, scenery: perItem(smallMap), files: configurations{subject: {"reads.tf"}, incumbent: {"reads.tf"}}, steps: steps[:2]},
	{name: "functions", size: 300, files: configurations{subject: {"functions.tf"}, incumbent: {"functions.tf"}}, steps: steps[:2]},
	{name: "waits", size: 20, input: slowApps, level: testcluster.Full, flags: []string{"-parallelism=1000"},
		files: configurations{subject: {"slow.tf"}, incumbent: {"slow.tf"}, direct: {}}, steps: []step{steps[0], steps[3]}},
	{name: "bundle-waits", size: 20, input: slowApps, level: testcluster.Full, flags: []string{"-var=wait=true"},
		files: configurations{subject: {bundleFile}, direct: {}}, steps: []step{steps[0], steps[3]}},
}

func (w workload) objects() int { return w.size*w.perGroup + len(w.documents) }

func (w workload) String() string { return fmt.Sprintf("%s (%d objects)", w.name, w.objects()) }

// A contender is a provider to measure or, with no local name, another way to do the job.
type contender struct {
	name      string
	localName string
	settings  string // For its provider block, besides the connection.
	get       func(ctx context.Context, dir string) (tfcli.Provider, error)
}

const (
	subject   = "hawser" // The others' times are relative to this one's.
	incumbent = "incumbent"
	floor     = "nothing"
)

var contenders = []contender{
	{name: subject, localName: "kubernetes", get: tfcli.Hawser},
	{name: incumbent, localName: "kubernetes", get: published(tfcli.Incumbent)},
	{name: "alekc", localName: "kubectl", settings: "load_config_file = false", get: published(tfcli.Kubectl)},
	{name: "kubectl", get: kubectlProgram},
	{name: direct, get: func(context.Context, string) (tfcli.Provider, error) { return tfcli.Provider{}, nil }},
	{name: floor, localName: "kubernetes", get: buildNothing},
}

func buildNothing(ctx context.Context, dir string) (tfcli.Provider, error) {
	binary, err := tfcli.Build(ctx, tfcli.Module+"/tools/bench/nothing", dir)
	return tfcli.Provider{Source: product.Address, Version: "0.0.1", Binary: binary}, err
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
