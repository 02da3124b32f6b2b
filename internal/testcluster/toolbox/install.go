package toolbox

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// CacheDir returns the folder that tools are installed in.
func CacheDir() (string, error) {
	if dir := os.Getenv("HAWSER_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "hawser"), err
}

// cached returns the program in the cache, installing it if it is not there.
func (t Tool) cached(ctx context.Context) (string, error) {
	cache, err := CacheDir()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(cache, 0o750); err != nil {
		return "", err
	}
	prefix := filepath.Join(cache, cmp.Or(t.conda, t.Name)+"-"+t.Version)
	program := filepath.Join(prefix, cmp.Or(t.file, "bin/"+t.Name))

	lock := flock.New(prefix + ".lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return "", fmt.Errorf("waiting for another process to install %s: %w", t.Name, err)
	}
	defer lock.Close()

	// The marker is written last, so an interrupted install is done again.
	marker := filepath.Join(prefix, ".installed")
	if _, err := os.Stat(marker); err == nil {
		return program, nil
	}
	if err := t.install(ctx, prefix); err != nil {
		return "", err
	}
	return program, os.WriteFile(marker, nil, 0o600)
}

func (t Tool) install(ctx context.Context, prefix string) error {
	cmd := t.installer(ctx, prefix)
	if cmd.Err != nil {
		return t.missing(cmd.Args[0])
	}
	if err := os.RemoveAll(prefix); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Installing %s %s into %s\n", t.Name, t.Version, prefix)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("installing %s %s: %w\n%s", t.Name, t.Version, err, output)
	}
	return nil
}

func (t Tool) installer(ctx context.Context, prefix string) *exec.Cmd {
	if t.conda != "" {
		return exec.CommandContext(ctx, "micromamba", "create", "--yes", "--quiet", "--prefix", prefix,
			"--override-channels", "--channel", "conda-forge", t.conda+"="+t.Version)
	}
	cmd := exec.CommandContext(ctx, "go", "install", "-trimpath", t.goPackage+"@v"+t.Version)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOBIN="+filepath.Join(prefix, "bin"))
	return cmd
}

func (t Tool) missing(installer string) error {
	if t.minimum == "" {
		return fmt.Errorf("%s %s is needed: install %s, which will fetch it", t.Name, t.Version, installer)
	}
	return fmt.Errorf("%s %s is needed: put it on PATH, or install %s, which will fetch it", t.Name, t.Version, installer)
}
