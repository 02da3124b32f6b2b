// Bench times Hawser beside other providers, through the real CLI and against a
// real API server, and prints a Markdown table. Progress goes to standard error.
//
// Each trial has a new control plane, with controllers and no node, behind a
// proxy that adds the round trip and counts requests. Wall time is the CLI's,
// from start to exit. The provider's CPU is summed over its processes, and
// memory is the peak of the largest. The CLI's CPU leaves out the provider's.
//
// The contenders are Hawser, hashicorp/kubernetes ("incumbent"), alekc/kubectl,
// kubectl with server-side apply, and a provider that does nothing. In the
// workloads stack, bundle and big-bundle, Hawser has one kubernetes_bundle.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"hawser.local/hawser/internal/testcluster/tfcli"
	"hawser.local/hawser/internal/testcluster/toolbox"
)

type options struct {
	workloads  []workload
	contenders []contender
	steps      []step
	cli        toolbox.Tool
	latencies  []time.Duration
	repeats    int
	remote     bool
	chartFile  string
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	chosen, err := parseFlags()
	if err == nil {
		err = run(ctx, chosen)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func parseFlags() (options, error) {
	o := options{cli: toolbox.Terraform}
	subsetFlag(&o.workloads, "workloads", slices.Concat(usual, wide), func(w workload) string { return w.name })
	o.workloads = slices.Clone(usual)
	subsetFlag(&o.contenders, "providers", contenders, func(c contender) string { return c.name })
	subsetFlag(&o.steps, "steps", steps, func(s step) string { return s.name })
	flag.IntVar(&o.repeats, "repeats", 1, "trials of each case; the one with the median time is reported")
	flag.BoolVar(&o.remote, "remote", false, "keep the state in an HTTP backend on loopback, not in a local file")
	flag.StringVar(&o.chartFile, "chart", "", "an SVG `file` to draw the results at the last round trip in")
	cli := flag.String("cli", toolbox.Terraform.Name, "terraform or tofu")
	latencies := flag.String("latency", "0ms,40ms", "round trips to add, separated by commas")
	scale := flag.Float64("scale", 1, "multiplies the size of each workload")
	stackFolder := flag.String("stack", "", "a folder of manifests to install in place of the generated stack; its webhooks must name Services, not URLs")
	flag.Parse()

	if *cli == toolbox.OpenTofu.Name {
		o.cli = toolbox.OpenTofu
	} else if *cli != o.cli.Name {
		return o, fmt.Errorf("-cli is %q, and must be terraform or tofu", *cli)
	}
	if o.repeats < 1 {
		return o, errors.New("-repeats must be at least 1")
	}
	for text := range strings.SplitSeq(*latencies, ",") {
		latency, err := time.ParseDuration(text)
		if err != nil {
			return o, fmt.Errorf("-latency: %w", err)
		}
		o.latencies = append(o.latencies, latency)
	}
	for i := range o.workloads {
		w := &o.workloads[i]
		w.size = max(1, int(float64(w.size)**scale))
		if w.name == "stack" && *stackFolder != "" {
			w.input = folder(*stackFolder)
		}
		if w.input != nil {
			var err error
			if w.documents, err = w.input(w.size); err != nil {
				return o, err
			}
		}
	}
	o.contenders = slices.DeleteFunc(o.contenders, func(c contender) bool {
		return !slices.ContainsFunc(o.workloads, func(w workload) bool { return w.files[c.name] != nil })
	})
	return o, nil
}

// subsetFlag defines a flag that picks some of all by name, keeping their order.
func subsetFlag[T any](chosen *[]T, flagName string, all []T, name func(T) string) {
	*chosen = slices.Clone(all)
	var names []string
	for _, item := range all {
		names = append(names, name(item))
	}
	flag.Func(flagName, "any of "+strings.Join(names, ","), func(list string) error {
		wanted := strings.Split(list, ",")
		for _, word := range wanted {
			if !slices.Contains(names, word) {
				return fmt.Errorf("there is no %q", word)
			}
		}
		*chosen = slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !slices.Contains(wanted, name(item)) })
		return nil
	})
}

func run(ctx context.Context, o options) error {
	dir, err := os.MkdirTemp("", "hawser-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	providers, err := meteredProviders(ctx, o.contenders, dir)
	if err != nil {
		return err
	}
	var table strings.Builder
	defer func() { fmt.Print(table.String()) }() // After a failure too: the rows so far took long to get.
	if err := writeHeader(ctx, &table, o, dir); err != nil {
		return err
	}
	var drawing chart
	for _, w := range o.workloads {
		for i, latency := range o.latencies {
			results, err := compare(ctx, o, w, latency, providers, dir)
			if err != nil {
				return err
			}
			writeRows(&table, o, w, latency, results)
			if i == len(o.latencies)-1 {
				drawing.add(w, o.steps, results)
			}
		}
	}
	if o.chartFile == "" {
		return nil
	}
	return drawing.save(o.chartFile)
}

func meteredProviders(ctx context.Context, contenders []contender, dir string) (map[string]tfcli.Provider, error) {
	meter, err := tfcli.Build(ctx, tfcli.Module+"/tools/bench/meter", dir)
	if err != nil {
		return nil, err
	}
	providers := map[string]tfcli.Provider{}
	for _, c := range contenders {
		provider, err := c.get(ctx, dir)
		if err != nil {
			return nil, err
		}
		provider.Wrapper = meter
		providers[c.name] = provider
	}
	return providers, nil
}

// compare runs one workload with each contender that can express it. They take
// turns, so that a change in the machine's load falls on all alike.
func compare(ctx context.Context, o options, w workload, latency time.Duration, providers map[string]tfcli.Provider, dir string) (results, error) {
	all := results{}
	for range o.repeats {
		for _, c := range o.contenders {
			if w.files[c.name] == nil {
				continue
			}
			fmt.Fprintf(os.Stderr, "%s at %s with %s\n", w, latency, c.name)
			t := trial{cli: o.cli, workload: w, contender: c, provider: providers[c.name], latency: latency, remote: o.remote}
			if err := t.run(ctx, dir, o.steps, all); err != nil {
				return nil, fmt.Errorf("%s with %s: %w", w, c.name, err)
			}
		}
	}
	return all, nil
}
