package toolbox

import (
	"context"
	"os"
	"os/exec"
	"regexp"
	"sync"

	"github.com/hashicorp/go-version"
)

var (
	found          sync.Map // Tool to path.
	releases       sync.Map // Path to a function that returns its release.
	releasePattern = regexp.MustCompile(`\d+\.\d+\.\d+`)
)

// Path returns the program's path, installing it first if need be.
func (t Tool) Path(ctx context.Context) (string, error) {
	accepted := ">= " + t.minimum
	if selected := os.Getenv(t.selector); selected != "" {
		t.Version, accepted = selected, "= "+selected
	}
	if path, ok := found.Load(t); ok {
		return path.(string), nil
	}
	path, ok := t.onPath(ctx, accepted)
	if !ok {
		var err error
		if path, err = t.cached(ctx); err != nil {
			return "", err
		}
	}
	found.Store(t, path)
	return path, nil
}

// Release returns the release of the program that Path finds.
func (t Tool) Release(ctx context.Context) (*version.Version, error) {
	path, err := t.Path(ctx)
	if err != nil {
		return nil, err
	}
	known, _ := releases.LoadOrStore(path, sync.OnceValues(func() (*version.Version, error) {
		return t.ask(context.WithoutCancel(ctx), path)
	}))
	return known.(func() (*version.Version, error))()
}

// onPath returns the program on PATH, if its release meets the constraint.
func (t Tool) onPath(ctx context.Context, constraint string) (string, bool) {
	path, err := exec.LookPath(t.Name)
	if t.minimum == "" || err != nil {
		return "", false
	}
	release, err := t.ask(ctx, path)
	if err != nil {
		return "", false
	}
	accepted, err := version.NewConstraint(constraint)
	return path, err == nil && accepted.Check(release)
}

func (t Tool) ask(ctx context.Context, path string) (*version.Version, error) {
	cmd := exec.CommandContext(ctx, path, t.probe)
	cmd.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1") // Or Terraform looks for a newer release online.
	output, err := cmd.Output()
	if err != nil {
		return nil, err
	}
	return version.NewVersion(string(releasePattern.Find(output)))
}
