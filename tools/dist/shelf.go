package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// listing is an address and a version under which a mirror serves the provider.
type listing struct{ address, version string }

// shelve builds the provider into a filesystem mirror, and returns the
// addresses at which it replaced a different build.
//
// The packages stay zipped. A CLI links to an unpacked one, so replacing that
// would break every working directory at once.
func (o options) shelve(ctx context.Context, listings []listing) (replaced []string, err error) {
	for _, platform := range o.platformsOr(native) {
		archive, err := o.archive(ctx, platform)
		if err != nil {
			return nil, err
		}
		for _, l := range listings {
			path := filepath.Join(o.dir, l.address, archiveName(l.version, platform))
			if old, err := os.ReadFile(path); err == nil && !bytes.Equal(old, archive) && !slices.Contains(replaced, l.address) {
				replaced = append(replaced, l.address)
			}
			if err := save(path, archive); err != nil {
				return nil, err
			}
		}
	}
	return replaced, nil
}

// adviseRelock says how to accept a new build of a version that is already locked.
func (o options) adviseRelock(source string) {
	fmt.Printf(`
This replaced a different build of the same version. A configuration that has
locked the old build keeps its copy, and a fresh init rejects the new checksum.
To take the new build, run this in the configuration's folder (or with tofu):

  terraform providers lock -fs-mirror=%s %s
  rm -r .terraform/providers
  terraform init
`, quote(o.dir), source)
}

// quote makes a path one word for a shell.
func quote(path string) string { return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'" }
