package tfcli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	tfjson "github.com/hashicorp/terraform-json"

	"hawser.local/hawser/internal/testcluster/child"
)

// Result is what one command did.
type Result struct {
	Stdout   string
	Stderr   string
	ExitCode int // -1 if it did not start, or was killed.
	Elapsed  time.Duration
	CPU      time.Duration // That of its providers included.
}

// Text returns all that was printed, with the wrapping of diagnostics undone.
func (r Result) Text() string { return unwrap(r.Stdout) + unwrap(r.Stderr) }

// Run runs the CLI, after init if that is due. Any exit code but 0 is an error
// that quotes the output. Cancelling ctx is a Ctrl-C.
func (w *Workspace) Run(ctx context.Context, args ...string) (Result, error) {
	if !w.initialized && args[0] != "init" {
		if result, err := w.Run(ctx, "init"); err != nil {
			return result, err
		}
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, w.program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = w.Dir, &stdout, &stderr
	if w.Echo != nil {
		cmd.Stdout = io.MultiWriter(&stdout, w.Echo)
	}
	for name, value := range w.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 30 * time.Second

	start := time.Now()
	err := child.Run(cmd)
	result := Result{Stdout: stdout.String(), Stderr: stderr.String(), ExitCode: cmd.ProcessState.ExitCode(), Elapsed: time.Since(start)}
	if err != nil {
		return result, fmt.Errorf("%s %s: %w\n%s", filepath.Base(w.program), strings.Join(args, " "), err, result.Text())
	}
	w.initialized, result.CPU = true, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()
	return result, nil
}

// Apply applies the configuration, or the saved plan that args name.
func (w *Workspace) Apply(ctx context.Context, args ...string) (Result, error) {
	return w.Run(ctx, append([]string{"apply", "-auto-approve"}, args...)...)
}

// Destroy destroys all that the state holds.
func (w *Workspace) Destroy(ctx context.Context, args ...string) (Result, error) {
	return w.Run(ctx, append([]string{"destroy", "-auto-approve"}, args...)...)
}

// ExpectEmptyPlan plans, and returns an error if there is anything to do.
func (w *Workspace) ExpectEmptyPlan(ctx context.Context, args ...string) (Result, error) {
	return w.Run(ctx, append([]string{"plan", "-detailed-exitcode"}, args...)...)
}

// Plan is a saved plan.
type Plan struct {
	tfjson.Plan
	File string // Give this to Apply.
	Text string // What the plan command printed.
}

// Plan makes, saves and parses a plan.
func (w *Workspace) Plan(ctx context.Context, args ...string) (*Plan, error) {
	plan := &Plan{File: filepath.Join(w.Home, fmt.Sprintf("%d.tfplan", time.Now().UnixNano()))}
	result, err := w.Run(ctx, append([]string{"plan", "-out=" + plan.File}, args...)...)
	if err != nil {
		return nil, err
	}
	plan.Text = result.Text()
	if result, err = w.Run(ctx, "show", "-json", plan.File); err != nil {
		return nil, err
	}
	return plan, json.Unmarshal([]byte(result.Stdout), &plan.Plan)
}

// Actions returns what the plan does to each resource that it changes, by
// address: "create", "update", "delete", "replace", "read" or "forget".
func (p *Plan) Actions() map[string]string {
	actions := map[string]string{}
	for _, resource := range p.ResourceChanges {
		switch planned := resource.Change.Actions; {
		case planned.Replace():
			actions[resource.Address] = "replace"
		case !planned.NoOp():
			actions[resource.Address] = string(planned[0])
		}
	}
	return actions
}

// Change returns the plan's entry for a resource, or nil.
func (p *Plan) Change(address string) *tfjson.Change {
	for _, resource := range p.ResourceChanges {
		if resource.Address == address {
			return resource.Change
		}
	}
	return nil
}
