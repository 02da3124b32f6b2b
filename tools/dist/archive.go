package main

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"hawser.local/hawser/internal/product"
)

const (
	program = "terraform-provider-kubernetes"
	native  = runtime.GOOS + "_" + runtime.GOARCH
)

var allPlatforms = []string{"darwin_amd64", "darwin_arm64", "linux_amd64", "linux_arm64", "windows_amd64", "windows_arm64"}

func checkPlatforms(platforms []string) error {
	for _, platform := range platforms {
		if platform != native && !slices.Contains(allPlatforms, platform) {
			return fmt.Errorf("there is no platform %q; choose from %s", platform, strings.Join(allPlatforms, ","))
		}
	}
	return nil
}

// platformsOr returns the chosen platforms, or else the given ones.
func (o options) platformsOr(platforms ...string) []string {
	if len(o.platforms) > 0 {
		return o.platforms
	}
	return platforms
}

func archiveName(version, platform string) string {
	return fmt.Sprintf("%s_%s_%s.zip", program, version, platform)
}

// archive returns the zip for a platform. The same source and Go release give
// the same bytes, so that a team can share a lock file.
func (o options) archive(ctx context.Context, platform string) ([]byte, error) {
	license, err := os.ReadFile("LICENSE")
	if err != nil {
		return nil, fmt.Errorf("run this from the repository's root: %w", err)
	}
	binary, err := o.build(ctx, platform)
	if err != nil {
		return nil, err
	}
	name := program + "_v" + product.Version
	if strings.HasPrefix(platform, "windows") {
		name += ".exe"
	}
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	if err := add(w, name, 0o755, binary); err != nil {
		return nil, err
	}
	if err := add(w, "LICENSE", 0o644, license); err != nil {
		return nil, err
	}
	err = w.Close()
	return packed.Bytes(), err
}

func add(w *zip.Writer, name string, mode os.FileMode, content []byte) error {
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
	header.SetMode(mode)
	file, err := w.CreateHeader(header)
	if err == nil {
		_, err = file.Write(content)
	}
	return err
}

func (o options) build(ctx context.Context, platform string) ([]byte, error) {
	if o.binary != "" && platform == native {
		return os.ReadFile(o.binary)
	}
	dir, err := os.MkdirTemp("", "hawser-dist-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)

	fmt.Println("Building for", platform)
	goos, goarch, _ := strings.Cut(platform, "_")
	binary := filepath.Join(dir, program)
	cmd := exec.CommandContext(ctx, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, ".")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch, "GOTMPDIR="+dir)
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("building for %s: %w", platform, err)
	}
	return os.ReadFile(binary)
}

// save writes a file in one step, so that a CLI never reads half of it.
func save(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(path+".part", content, 0o644); err != nil {
		return err
	}
	return os.Rename(path+".part", path)
}
