package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"hawser.local/hawser/internal/testcluster/tfcli"
)

type resultKey struct{ contender, step string }

// results holds every repeat of one workload at one latency.
type results map[resultKey][]measurement

// median returns the repeat with the median wall time, if there is any.
func (r results) median(contender, step string) (measurement, bool) {
	repeats := r[resultKey{contender, step}]
	if len(repeats) == 0 {
		return measurement{}, false
	}
	slices.SortFunc(repeats, func(a, b measurement) int { return cmp.Compare(a.wall, b.wall) })
	return repeats[len(repeats)/2], true
}

func writeHeader(ctx context.Context, table *strings.Builder, o options, dir string) error {
	w, err := tfcli.New(ctx, o.cli, filepath.Join(dir, "version"))
	if err != nil {
		return err
	}
	result, err := w.Run(ctx, "version")
	if err != nil {
		return err
	}
	release, _, _ := strings.Cut(result.Stdout, "\n")
	fmt.Fprintf(table, "%s on %s/%s with %d cores, median of %d. A ratio is a wall time over that of %s.\n\n",
		release, runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), o.repeats, subject)
	fmt.Fprintln(table, "| Workload | Round trip | Step | Provider | Wall s | Ratio | CLI CPU s | Provider CPU s | Peak MB | Requests | State kB |")
	fmt.Fprintln(table, "|---|--:|---|---|--:|--:|--:|--:|--:|--:|--:|")
	return nil
}

func writeRows(table *strings.Builder, o options, w workload, latency time.Duration, r results) {
	for _, s := range o.steps {
		for _, c := range o.contenders {
			m, ok := r.median(c.name, s.name)
			if !ok {
				continue
			}
			ratio := ""
			if base, ok := r.median(subject, s.name); ok {
				ratio = fmt.Sprintf("%.1fx", m.wall.Seconds()/base.wall.Seconds())
			}
			fmt.Fprintf(table, "| %s | %d ms | %s | %s | %.2f | %s | %.2f | %.2f | %.0f | %d | %.0f |\n",
				w, latency.Milliseconds(), s.name, c.name, m.wall.Seconds(), ratio,
				max(m.allCPU-m.cpu, 0).Seconds(), m.cpu.Seconds(), float64(m.peakBytes)/1e6, m.requests, float64(m.stateBytes)/1e3)
		}
	}
}
