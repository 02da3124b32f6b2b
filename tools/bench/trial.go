package main

import (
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

// A trial takes one provider through the steps of one workload.
type trial struct {
	cli       toolbox.Tool
	workload  workload
	contender contender
	provider  tfcli.Provider
	latency   time.Duration
}

type measurement struct {
	wall, cpu  time.Duration
	peakBytes  int64
	requests   int
	stateBytes int
}

// run adds a measurement of each wanted step to results.
func (t trial) run(ctx context.Context, parent string, wanted []step, results results) error {
	dir := filepath.Join(parent, "trial")
	defer os.RemoveAll(dir)
	cluster, err := testcluster.Start(ctx, filepath.Join(dir, "cluster"), testcluster.Controllers)
	if err != nil {
		return err
	}
	defer cluster.Stop()
	front, err := proxy.Start(cluster, t.latency)
	if err != nil {
		return err
	}
	defer front.Close()
	w, err := t.prepare(ctx, dir, cluster, front.URL)
	if err != nil {
		return err
	}
	time.Sleep(settleTime)

	if create := steps[0]; wanted[0].name != create.name {
		wanted = slices.Insert(slices.Clone(wanted), 0, create) // The others need its objects.
	}
	for _, s := range wanted {
		m, err := t.measure(ctx, w, front, s)
		if err != nil {
			return err
		}
		key := resultKey{t.contender.name, s.name}
		results[key] = append(results[key], m)
	}
	return nil
}

func (t trial) prepare(ctx context.Context, dir string, cluster *testcluster.Cluster, host string) (*tfcli.Workspace, error) {
	contents, err := files.ReadFile("workloads/cluster.yaml")
	if err != nil {
		return nil, err
	}
	if err := cluster.ApplyYAML(ctx, string(contents)); err != nil {
		return nil, err
	}
	w, err := tfcli.New(ctx, t.cli, dir, t.provider)
	if err != nil {
		return nil, err
	}
	w.Env["HAWSER_METER"] = filepath.Join(dir, "meter")
	w.SetVar("size", strconv.Itoa(t.workload.size))
	w.SetVar("revision", "1")
	config := fmt.Sprintf("provider %q {\nhost = %q\ntoken = %q\ncluster_ca_certificate = %q\n%s\n}\n",
		t.contender.localName, host, cluster.Token, cluster.CA, t.contender.settings)
	parts := []string{config}
	for _, name := range append([]string{"common.tf"}, t.workload.files[t.contender.localName]...) {
		text, err := files.ReadFile("workloads/" + name)
		if err != nil {
			return nil, err
		}
		parts = append(parts, string(text))
	}
	if err := w.Write("main.tf", strings.Join(parts, "\n")); err != nil {
		return nil, err
	}
	_, err = w.Run(ctx, "init")
	return w, err
}

func (t trial) measure(ctx context.Context, w *tfcli.Workspace, front *proxy.Proxy, s step) (measurement, error) {
	meterFile := w.Env["HAWSER_METER"]
	if err := os.WriteFile(meterFile, nil, 0o600); err != nil {
		return measurement{}, err
	}
	front.Reset()
	result, err := w.Run(ctx, s.args...)
	if err != nil {
		return measurement{}, err
	}
	// A step that did less than it should would look fast.
	if summary := strings.ReplaceAll(s.summary, "N", strconv.Itoa(t.workload.size*t.workload.objects)); !strings.Contains(result.Stdout, summary) {
		return measurement{}, fmt.Errorf("%s did not report %q:\n%s", s.name, summary, result.Text())
	}
	state, err := w.State()
	if err != nil {
		return measurement{}, err
	}
	m := measurement{wall: result.Elapsed, requests: len(front.Requests()), stateBytes: len(state.JSON)}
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
