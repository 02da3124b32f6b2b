package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"hawser.local/hawser/internal/testcluster"
	"hawser.local/hawser/internal/testcluster/proxy"
	"hawser.local/hawser/internal/testcluster/tfcli"
	"hawser.local/hawser/internal/testcluster/toolbox"
)

// A new control plane is busy for a moment after it is ready.
const settleTime = 3 * time.Second

// meterVariable names the file that the meter writes to.
const meterVariable = "HAWSER_METER"

// A runner takes one step, and measures its wall time and its state.
type runner func(context.Context, step) (measurement, error)

// A trial takes one provider through the steps of one workload.
type trial struct {
	cli       toolbox.Tool
	workload  workload
	contender contender
	provider  tfcli.Provider
	latency   time.Duration
	remote    bool
}

type measurement struct {
	wall, cpu  time.Duration
	allCPU     time.Duration // Of the CLI and the provider together.
	peakBytes  int64
	requests   int
	stateBytes int
}

// run adds a measurement of each wanted step to results.
func (t trial) run(ctx context.Context, parent string, wanted []step, results results) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	dir := filepath.Join(parent, "trial")
	defer os.RemoveAll(dir)
	cluster, err := testcluster.Start(ctx, filepath.Join(dir, "cluster"), max(t.workload.level, testcluster.Controllers))
	if err != nil {
		return err
	}
	defer cluster.Stop()
	front, err := proxy.Start(cluster, t.latency)
	if err != nil {
		return err
	}
	defer front.Close()
	meterFile := filepath.Join(dir, "meter")
	take, err := t.prepare(ctx, dir, meterFile, cluster, front.URL)
	if err != nil {
		return err
	}
	time.Sleep(settleTime)

	all := steps
	if t.workload.steps != nil {
		all = t.workload.steps
	}
	for i, s := range all {
		// The other steps need the objects of the first.
		unwanted := i > 0 && !slices.ContainsFunc(wanted, func(other step) bool { return other.name == s.name })
		if unwanted || t.contender.localName == "" && kubectlCommands(s) == nil {
			continue
		}
		m, err := measure(ctx, take, s, front, meterFile)
		if err != nil {
			return err
		}
		key := resultKey{t.contender.name, s.name}
		results[key] = append(results[key], m)
	}
	return nil
}

func (t trial) prepare(ctx context.Context, dir, meterFile string, cluster *testcluster.Cluster, host string) (runner, error) {
	contents, err := files.ReadFile("workloads/cluster.yaml")
	if err != nil {
		return nil, err
	}
	if err := cluster.ApplyYAML(ctx, string(contents)); err != nil {
		return nil, err
	}
	if t.workload.scenery != nil {
		scenery, err := t.workload.scenery(t.workload.size)
		if err == nil {
			err = place(ctx, cluster, scenery)
		}
		if err != nil {
			return nil, err
		}
	}
	if t.contender.name == direct {
		return directRunner(cluster, t.workload.documents), nil
	}
	w, err := tfcli.New(ctx, t.cli, dir)
	if err != nil {
		return nil, err
	}
	w.Env[meterVariable] = meterFile
	if err := writeInput(w, t.workload.documents); err != nil {
		return nil, err
	}
	if t.contender.localName == "" {
		return kubectlRunner(w, t.provider, cluster, host)
	}
	return func(ctx context.Context, s step) (measurement, error) { return t.take(ctx, w, s) }, t.configure(ctx, w, cluster, host)
}

func (t trial) configure(ctx context.Context, w *tfcli.Workspace, cluster *testcluster.Cluster, host string) error {
	if err := w.Use(t.provider); err != nil {
		return err
	}
	w.SetVar("size", strconv.Itoa(t.workload.size))
	w.SetVar("revision", "1")
	connection := fmt.Sprintf("host = %q\ntoken = %q\ncluster_ca_certificate = %q\n", host, cluster.Token, cluster.CA)
	config := fmt.Sprintf("locals {\nconnection = {\n%s}\n}\nprovider %q {\n%[1]s%[3]s\n}\n",
		connection, t.contender.localName, cmp.Or(t.workload.settings, t.contender.settings))
	parts := []string{config}
	if t.remote {
		parts = append(parts, serveState(ctx, filepath.Join(w.Dir, "terraform.tfstate")))
	}
	for _, name := range append([]string{"common.tf"}, t.workload.files[t.contender.name]...) {
		text, err := files.ReadFile("workloads/" + name)
		if err != nil {
			return err
		}
		parts = append(parts, string(text))
	}
	if err := w.Write("main.tf", strings.Join(parts, "\n")); err != nil {
		return err
	}
	_, err := w.Run(ctx, "init")
	return err
}

// take runs a step through the CLI, and checks it: one that did less than it should would look fast.
func (t trial) take(ctx context.Context, w *tfcli.Workspace, s step) (measurement, error) {
	w.SetVar("revision", cmp.Or(s.revision, w.Env["TF_VAR_revision"]))
	result, err := w.Run(ctx, slices.Concat(s.args, t.workload.flags)...)
	if err != nil {
		return measurement{}, err
	}
	state, err := w.State()
	if err != nil {
		return measurement{}, err
	}
	resources := t.workload.objects()
	if slices.Contains(t.workload.files[t.contender.name], bundleFile) {
		if bundle, exists := state.Instances["kubernetes_bundle.all"]; exists && len(bundle.Attributes.Map("objects")) != resources {
			return measurement{}, fmt.Errorf("after %s the bundle does not have %d objects", s.name, resources)
		}
		resources = 1
	}
	if summary := strings.ReplaceAll(s.summary, "N", strconv.Itoa(resources)); !strings.Contains(result.Stdout, summary) {
		return measurement{}, fmt.Errorf("%s did not report %q:\n%s", s.name, summary, result.Text())
	}
	return measurement{wall: result.Elapsed, allCPU: result.CPU, stateBytes: len(state.JSON)}, nil
}

func measure(ctx context.Context, take runner, s step, front *proxy.Proxy, meterFile string) (measurement, error) {
	if err := os.WriteFile(meterFile, nil, 0o600); err != nil {
		return measurement{}, err
	}
	front.Reset()
	m, err := take(ctx, s)
	if err != nil {
		return m, err
	}
	m.requests = len(front.Requests())
	err = m.addUsage(meterFile)
	return m, err
}

// addUsage reads the line that the meter wrote for each provider process.
func (m *measurement) addUsage(meterFile string) error {
	text, err := os.ReadFile(meterFile)
	if err != nil {
		return err
	}
	for line := range strings.Lines(string(text)) {
		var cpu time.Duration
		var peak int64
		if _, err := fmt.Sscan(line, &cpu, &peak); err != nil {
			return fmt.Errorf("reading the meter: %w", err)
		}
		m.cpu += cpu
		m.peakBytes = max(m.peakBytes, peak)
	}
	return nil
}
