package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"hawser.local/hawser/internal/testcluster"
	"hawser.local/hawser/internal/testcluster/child"
	"hawser.local/hawser/internal/testcluster/tfcli"
	"hawser.local/hawser/internal/testcluster/toolbox"
)

// kubectlProgram passes for a provider, so that it gets the same meter.
func kubectlProgram(ctx context.Context, _ string) (tfcli.Provider, error) {
	binary, err := toolbox.Kubectl.Path(ctx)
	return tfcli.Provider{Binary: binary}, err
}

// kubectlCommands are what vendors' instructions give for a step. It has no plan.
func kubectlCommands(s step) [][]string {
	install := func(input string) [][]string {
		return [][]string{
			{"apply", "--server-side", "-f", input + "/setup"},
			{"wait", "--for=condition=Established", "--all", "CustomResourceDefinition"},
			{"apply", "--server-side", "-f", input + "/rest"},
		}
	}
	return map[string][][]string{
		"create":  install("input/1"),
		"update":  install("input/2"),
		"destroy": {{"delete", "-f", "input/1/rest", "-f", "input/1/setup"}},
	}[s.name]
}

// kubectlRunner returns what takes a step with kubectl, which knows no cluster but the given one.
func kubectlRunner(w *tfcli.Workspace, program tfcli.Provider, cluster *testcluster.Cluster, host string) (runner, error) {
	metered := filepath.Join(w.Home, "kubectl")
	for link, target := range map[string]string{metered: program.Wrapper, filepath.Join(w.Home, "wrapped"): program.Binary} {
		if err := os.Symlink(target, link); err != nil {
			return nil, err
		}
	}
	connection := []string{"--server", host, "--token", cluster.Token, "--certificate-authority", filepath.Join(cluster.Dir, "ca.crt")}
	return func(ctx context.Context, s step) (measurement, error) {
		start := time.Now()
		for _, args := range kubectlCommands(s) {
			cmd := exec.CommandContext(ctx, metered, append(args, connection...)...)
			cmd.Dir, cmd.Env, cmd.Stderr = w.Dir, []string{"HOME=" + w.Home, meterVariable + "=" + w.Env[meterVariable]}, os.Stderr
			if err := child.Run(cmd); err != nil {
				return measurement{}, fmt.Errorf("kubectl %s: %w", args[0], err)
			}
		}
		return measurement{wall: time.Since(start)}, nil
	}, nil
}
