package e2e

import (
	"context"
	"strings"
	"testing"

	"hawser.local/hawser/internal/testcluster/tfcli"
)

// backgroundRun is a command that runs while the test plays the cluster's part.
type backgroundRun struct {
	t         *testing.T
	interrupt context.CancelFunc // Ctrl-C.
	done      chan struct{}
	result    tfcli.Result
}

func (w *workspace) inBackground(args ...string) *backgroundRun {
	ctx, interrupt := context.WithCancel(w.t.Context())
	run := &backgroundRun{t: w.t, interrupt: interrupt, done: make(chan struct{})}
	go func() {
		defer close(run.done)
		run.result, _ = w.Run(ctx, args...) // The exit code says the same.
	}()
	w.t.Cleanup(func() { <-run.done })
	return run
}

// until waits for a condition, before which the command must not end.
func (r *backgroundRun) until(what string, holds func() bool) {
	r.t.Helper()
	eventually(r.t, what, func() bool {
		select {
		case <-r.done:
			r.t.Fatalf("the command ended while the test waited for %s:\n%s", what, r.result.Text())
		default:
		}
		return holds()
	})
}

// ends waits for the command, and returns what it printed.
func (r *backgroundRun) ends(exitCode int) string {
	r.t.Helper()
	<-r.done
	if r.result.ExitCode != exitCode {
		r.t.Fatalf("the command ended with code %d, want %d:\n%s", r.result.ExitCode, exitCode, r.result.Text())
	}
	return r.result.Text()
}

// errorHeaded returns the one error in the output whose summary has the given text.
func errorHeaded(t *testing.T, output, text string) string {
	t.Helper()
	for _, diagnostic := range strings.Split(output, "Error: ")[1:] {
		if summary, _, _ := strings.Cut(diagnostic, "\n"); strings.Contains(summary, text) {
			_, rest, _ := strings.Cut(output, "Error: "+summary)
			body, _, _ := strings.Cut(rest, "\nError: ")
			return summary + body
		}
	}
	t.Fatalf("no error is headed %q in:\n%s", text, output)
	return ""
}
