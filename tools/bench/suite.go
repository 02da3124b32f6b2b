package main

import (
	"context"
	"embed"
	"fmt"

	"hawser.local/hawser/internal/testcluster/tfcli"
)

//go:embed workloads
var files embed.FS

// A workload is a configuration that makes size groups of objects.
type workload struct {
	name    string
	size    int
	objects int                 // In each group.
	files   map[string][]string // Under workloads/, by the provider's local name.
}

var workloads = []workload{
	{"app", 1, 3, map[string][]string{"kubernetes": {"apps.tf"}}},
	{"apps", 100, 3, map[string][]string{"kubernetes": {"apps.tf"}}},
	{"maps", 1000, 1, map[string][]string{"kubernetes": {"maps.tf"}}},
	{"manifests", 50, 2, map[string][]string{
		"kubernetes": {"objects.tf", "manifests.tf"},
		"kubectl":    {"objects.tf", "kubectl.tf"},
	}},
}

func (w workload) String() string { return fmt.Sprintf("%s (%d objects)", w.name, w.size*w.objects) }

// A contender is a provider to measure.
type contender struct {
	name      string
	localName string
	settings  string // For its provider block, besides the connection.
	get       func(ctx context.Context, dir string) (tfcli.Provider, error)
}

// baseline names the contender that speed-ups are relative to.
const baseline = "incumbent"

var contenders = []contender{
	{name: "hawser", localName: "kubernetes", get: tfcli.Hawser},
	{name: baseline, localName: "kubernetes", get: published(tfcli.Incumbent)},
	{name: "kubectl", localName: "kubectl", settings: "load_config_file = false", get: published(tfcli.Kubectl)},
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
	name    string
	args    []string
	summary string // What the CLI must report, with N for the number of objects.
}

var steps = []step{
	{"create", []string{"apply", "-auto-approve"}, " N added, 0 changed, 0 destroyed"},
	{"plan", []string{"plan"}, "infrastructure matches the configuration"},
	{"update", []string{"apply", "-auto-approve", "-var=revision=2"}, " 0 added, N changed, 0 destroyed"},
	{"destroy", []string{"destroy", "-auto-approve"}, " N destroyed"},
}
