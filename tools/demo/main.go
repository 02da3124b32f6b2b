// Demo builds the provider, has OpenTofu create a local cluster and its contents
// in one apply, shows what runs there, and cleans up. Run it from the
// repository's root.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"hawser.local/hawser/internal/testcluster/tfcli"
	"hawser.local/hawser/internal/testcluster/toolbox"
)

const example = "examples/cluster-and-contents"

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	if ctx.Err() != nil {
		err = errors.New("interrupted") // Whatever failed, failed because of that.
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
	announce("Done. To use Hawser on a cluster of your own, run make install")
}

func run(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "hawser-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	announce("Building the provider and fetching the tools")
	w, err := prepare(ctx, dir)
	if err != nil {
		return err
	}
	return errors.Join(present(ctx, w), w.StopClusters(context.WithoutCancel(ctx)))
}

func prepare(ctx context.Context, dir string) (*tfcli.Workspace, error) {
	// Fetched now, so that the apply is not held up by a silent download.
	for _, tool := range []toolbox.Tool{toolbox.Etcd, toolbox.APIServer, toolbox.Kwok} {
		if _, err := tool.Path(ctx); err != nil {
			return nil, err
		}
	}
	provider, err := tfcli.Hawser(ctx, dir)
	if err != nil {
		return nil, err
	}
	clusterTool, err := tfcli.Build(ctx, tfcli.ClusterTool, dir)
	if err != nil {
		return nil, err
	}
	w, err := tfcli.New(ctx, toolbox.OpenTofu, dir, provider)
	if err != nil {
		return nil, err
	}
	w.UseClusterTool(clusterTool)
	if err := w.CopyModule(example); err != nil {
		return nil, err
	}
	_, err = w.Run(ctx, "init")
	return w, err
}

func present(ctx context.Context, w *tfcli.Workspace) error {
	w.Echo = os.Stdout
	announce("Applying " + example + ": a new cluster and its contents")
	if _, err := w.Apply(ctx); err != nil {
		return err
	}
	announce("Planning again")
	if _, err := w.ExpectEmptyPlan(ctx); err != nil {
		return err
	}
	state, err := w.State()
	if err != nil {
		return err
	}
	announce("What the API server holds (its node is simulated)")
	if err := showObjects(ctx, state.Outputs.Text("cluster_dir")); err != nil {
		return err
	}
	w.Echo = nil // Or the plan to destroy would push the table off the screen.
	announce("Destroying it all")
	_, err = w.Destroy(ctx)
	return err
}

func announce(step string) { fmt.Printf("\n==> %s\n", step) }
