package tfcli

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"

	"hawser.local/hawser/internal/product"
	"hawser.local/hawser/internal/testcluster/toolbox"
)

// Module is the import path of this module, and so of the provider's main package.
const Module = "hawser.local/hawser"

// Provider is a plugin that a workspace can use.
type Provider struct {
	Source  string // The full address, host included. Its last part is the local name.
	Version string
	Binary  string
	// Wrapper, if set, is run in Binary's place, and finds Binary beside itself as "wrapped".
	Wrapper string
}

// Hawser builds this checkout's provider into dir.
func Hawser(ctx context.Context, dir string) (Provider, error) {
	binary, err := Build(ctx, Module, dir)
	return Provider{Source: product.Address, Version: product.Version, Binary: binary}, err
}

// Incumbent returns hashicorp/kubernetes. Always configure it: with an empty
// configuration it dials localhost:80.
func Incumbent(ctx context.Context) (Provider, error) {
	return published(ctx, "hashicorp/kubernetes", toolbox.KubernetesProvider)
}

// FormerIncumbent returns hashicorp/kubernetes 2.x. Always configure it too.
func FormerIncumbent(ctx context.Context) (Provider, error) {
	return published(ctx, "hashicorp/kubernetes", toolbox.FormerKubernetesProvider)
}

// Kubectl returns alekc/kubectl.
func Kubectl(ctx context.Context) (Provider, error) {
	return published(ctx, "alekc/kubectl", toolbox.KubectlProvider)
}

// Local returns hashicorp/local.
func Local(ctx context.Context) (Provider, error) {
	return published(ctx, "hashicorp/local", toolbox.LocalProvider)
}

func published(ctx context.Context, name string, tool toolbox.Tool) (Provider, error) {
	binary, err := tool.Path(ctx)
	return Provider{Source: "registry.terraform.io/" + name, Version: tool.Version, Binary: binary}, err
}

// Build compiles a main package of this module into dir, as a release is
// compiled, and returns the program's absolute path.
func Build(ctx context.Context, importPath, dir string) (string, error) {
	binary, err := filepath.Abs(filepath.Join(dir, path.Base(importPath)))
	if err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, "go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, importPath)
	// An interrupted build leaves its work files behind, so they go where the caller cleans up.
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOTMPDIR="+filepath.Dir(binary))
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", importPath, err, output)
	}
	return binary, nil
}

func (p Provider) name() string { return path.Base(p.Source) }

// link puts the provider in a filesystem mirror, unpacked, so that init copies nothing.
func (p Provider) link(mirror string) error {
	dir := filepath.Join(mirror, p.Source, p.Version, runtime.GOOS+"_"+runtime.GOARCH)
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	entry := filepath.Join(dir, "terraform-provider-"+p.name())
	if p.Wrapper == "" {
		return os.Symlink(p.Binary, entry)
	}
	if err := os.Symlink(p.Wrapper, entry); err != nil {
		return err
	}
	return os.Symlink(p.Binary, filepath.Join(dir, "wrapped"))
}
