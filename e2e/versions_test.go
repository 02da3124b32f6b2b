package e2e

import (
	"testing"

	"github.com/hashicorp/go-version"

	"hawser.local/hawser/internal/testcluster/toolbox"
)

// needsCLI skips a test on a CLI that is older than the feature under test.
// Each argument is the first release that has it, or "" if none does.
func (w *workspace) needsCLI(terraform, opentofu string) {
	w.t.Helper()
	if !w.hasCLI(terraform, opentofu) {
		w.t.Skipf("needs Terraform %q or OpenTofu %q, and this is %s %s", terraform, opentofu, w.cli.Name, release(w.t, w.cli))
	}
}

func (w *workspace) hasCLI(terraform, opentofu string) bool {
	w.t.Helper()
	first := map[toolbox.Tool]string{toolbox.Terraform: terraform, toolbox.OpenTofu: opentofu}[w.cli]
	return first != "" && isAtLeast(w.t, w.cli, first)
}

// has reports whether the server is at least that release.
func (c cluster) has(kubernetes string) bool {
	c.t.Helper()
	return isAtLeast(c.t, toolbox.APIServer, kubernetes)
}

func isAtLeast(t *testing.T, tool toolbox.Tool, first string) bool {
	t.Helper()
	return release(t, tool).GreaterThanOrEqual(try(version.NewVersion(first)).or(t))
}

func release(t *testing.T, tool toolbox.Tool) *version.Version {
	t.Helper()
	return try(tool.Release(t.Context())).or(t)
}
