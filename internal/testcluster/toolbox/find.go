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

// onPath returns the program on PATH, if its release meets the constraint.
func (t Tool) onPath(ctx context.Context, constraint string) (string, bool) {
	if t.minimum == "" {
		return "", false
	}
	cmd := exec.CommandContext(ctx, t.Name, t.probe)
	cmd.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1") // Or Terraform looks for a newer release online.
	output, err := cmd.Output()
	if err != nil {
		return "", false
	}
	release, err := version.NewVersion(string(releasePattern.Find(output)))
	if err != nil {
		return "", false
	}
	accepted, err := version.NewConstraint(constraint)
	return cmd.Path, err == nil && accepted.Check(release)
}
