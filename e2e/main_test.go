// Package e2e tests the provider as people use it: through the real Terraform
// and OpenTofu, against real API servers.
//
// Tests run in parallel and share two control planes, each started at first
// use. A test keeps to its own namespace, and puts that name in the names of
// its cluster-scoped objects and API groups.
//
// HAWSER_TEST_PROVIDER=incumbent runs a test with hashicorp/kubernetes, to compare.
package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"hawser.local/hawser/internal/testcluster"
	"hawser.local/hawser/internal/testcluster/tfcli"
)

var (
	runDir  string   // Holds what the tests share.
	started sync.Map // The shared clusters that need stopping, as keys.

	fullCluster = lazyCluster("full", testcluster.Full)
	bareCluster = lazyCluster("bare", testcluster.Bare)
	buildHawser = sync.OnceValues(buildProvider)

	buildClusterTool = sync.OnceValues(func() (string, error) { return tfcli.Build(context.Background(), tfcli.ClusterTool, runDir) })
)

func TestMain(m *testing.M) {
	var err error
	if runDir, err = os.MkdirTemp("", "hawser-e2e-"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(runDir)
	m.Run()
	for c := range started.Range {
		c.(*testcluster.Cluster).Stop()
	}
}

func lazyCluster(name string, level testcluster.Level) func() (*testcluster.Cluster, error) {
	return sync.OnceValues(func() (*testcluster.Cluster, error) {
		c, err := testcluster.Start(context.Background(), filepath.Join(runDir, name), level)
		if err == nil {
			started.Store(c, nil)
		}
		return c, err
	})
}

func hawser(t *testing.T) tfcli.Provider {
	t.Helper()
	return try(buildHawser()).or(t)
}

func incumbent(t *testing.T) tfcli.Provider {
	t.Helper()
	return try(tfcli.Incumbent(t.Context())).or(t)
}

func providerUnderTest(t *testing.T) tfcli.Provider {
	t.Helper()
	if os.Getenv("HAWSER_TEST_PROVIDER") == "incumbent" {
		return incumbent(t)
	}
	return hawser(t)
}
