package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"hawser.local/hawser/internal/product"
	"hawser.local/hawser/internal/testcluster/tfcli"
)

// With HAWSER_TEST_RACE=1 the provider is built with the race detector, which
// needs a C compiler, and a report from any of its processes fails the test.
var detectRaces = os.Getenv("HAWSER_TEST_RACE") == "1"

func buildProvider() (tfcli.Provider, error) {
	if !detectRaces {
		return tfcli.Hawser(context.Background(), runDir)
	}
	provider := tfcli.Provider{Source: product.Address, Version: product.Version, Binary: filepath.Join(runDir, "hawser-race")}
	cmd := exec.CommandContext(context.Background(), "go", "build", "-race", "-trimpath", "-o", provider.Binary, tfcli.Module)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=1")
	if output, err := cmd.CombinedOutput(); err != nil {
		return provider, fmt.Errorf("building with the race detector: %w\n%s", err, output)
	}
	return provider, nil
}

// failOnRaces has reports written to files, since the CLI swallows a provider's stderr.
func (w *workspace) failOnRaces() {
	if !detectRaces {
		return
	}
	prefix := filepath.Join(w.Home, "race")
	w.Env["GORACE"] = fmt.Sprintf("log_path=%q atexit_sleep_ms=0", prefix)
	w.t.Cleanup(func() {
		for _, report := range try(filepath.Glob(prefix + ".*")).or(w.t) {
			w.t.Errorf("the provider has a data race:\n%s", try(os.ReadFile(report)).or(w.t))
		}
	})
}
