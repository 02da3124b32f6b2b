// Package tfcli drives the real Terraform and OpenTofu. A workspace sees only
// the providers and variables that it was given: it has a home of its own,
// inherits no cluster or cloud settings, and never contacts a registry.
package tfcli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hawser.local/hawser/internal/testcluster/toolbox"
)

// Workspace is a root module with its state. It is for one goroutine at a time.
type Workspace struct {
	Dir  string            // The root module.
	Home string            // The CLI's HOME.
	Env  map[string]string // The CLI's whole environment.
	Echo io.Writer         // If set, gets each command's output as it comes.

	program     string
	providers   map[string]Provider // By local name.
	initialized bool
}

// New makes an empty workspace under dir for toolbox.Terraform or toolbox.OpenTofu.
func New(ctx context.Context, cli toolbox.Tool, dir string, providers ...Provider) (*Workspace, error) {
	program, err := cli.Path(ctx)
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	w := &Workspace{
		Dir: filepath.Join(dir, "module"), Home: filepath.Join(dir, "home"),
		program: program, providers: map[string]Provider{},
	}
	if w.Env, err = environment(w.Home); err != nil {
		return nil, err
	}
	settings := fmt.Sprintf("provider_installation {\n  filesystem_mirror { path = %q }\n}\n", w.mirror())
	if err := writeFile(w.Env["TF_CLI_CONFIG_FILE"], settings); err != nil {
		return nil, err
	}
	return w, w.Use(providers...)
}

func environment(home string) (map[string]string, error) {
	cache, err := toolbox.CacheDir()
	env := map[string]string{
		"HOME":                      home,
		"PATH":                      os.Getenv("PATH"),
		"TMPDIR":                    os.TempDir(),
		"HAWSER_CACHE":              cache,
		"CHECKPOINT_DISABLE":        "1",
		"AWS_EC2_METADATA_DISABLED": "true",
		"TF_CLI_CONFIG_FILE":        filepath.Join(home, "cli.tfrc"),
		"TF_CLI_ARGS":               "-no-color",
		"TF_IN_AUTOMATION":          "1",
		"TF_INPUT":                  "0",
	}
	// A provisioner that starts a cluster should choose the same tools as we do.
	for _, setting := range os.Environ() {
		if name, value, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "HAWSER_") && strings.HasSuffix(name, "_VERSION") {
			env[name] = value
		}
	}
	return env, err
}

func (w *Workspace) mirror() string { return filepath.Join(w.Home, "mirror") }

// Use adds providers, each replacing any of the same local name. They are
// declared in an override file, so the configuration need not require them.
func (w *Workspace) Use(providers ...Provider) error {
	for _, p := range providers {
		if err := p.link(w.mirror()); err != nil {
			return err
		}
		w.providers[p.name()] = p
	}
	var required strings.Builder
	for _, name := range slices.Sorted(maps.Keys(w.providers)) {
		fmt.Fprintf(&required, "    %s = { source = %q }\n", name, w.providers[name].Source)
	}
	w.initialized = false
	if err := os.Remove(filepath.Join(w.Dir, ".terraform.lock.hcl")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return w.Write("providers_override.tf", "terraform {\n  required_providers {\n"+required.String()+"  }\n}\n")
}

// Switch hands the state from the provider of the same local name to this one,
// as a user would.
func (w *Workspace) Switch(ctx context.Context, to Provider) error {
	if _, err := w.Run(ctx, "state", "replace-provider", "-auto-approve", w.providers[to.name()].Source, to.Source); err != nil {
		return err
	}
	return w.Use(to)
}

// Write writes a file of the root module. The name may have folders in it.
func (w *Workspace) Write(name, content string) error {
	return writeFile(filepath.Join(w.Dir, name), content)
}

// CopyModule copies the files of a module, without what running it by hand
// leaves behind: state, variable values, hidden files and folders.
func (w *Workspace) CopyModule(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || strings.HasPrefix(name, ".") || strings.Contains(name, ".tfstate") || strings.Contains(name, ".tfvars") {
			continue
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		if err := w.Write(name, string(content)); err != nil {
			return err
		}
	}
	return nil
}

// SetVar sets an input variable, if the configuration declares it.
func (w *Workspace) SetVar(name, value string) { w.Env["TF_VAR_"+name] = value }

func writeFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o600)
}
