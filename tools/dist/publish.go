package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"hawser.local/hawser/internal/product"
)

// Without a manifest, a registry takes a provider to speak protocol 5.
const manifest = `{
  "version": 1,
  "metadata": {
    "protocol_versions": ["6.0"]
  }
}
`

// publish writes the files of a release. It does not sign them.
func publish(ctx context.Context, o options) (err error) {
	const prefix = program + "_" + product.Version
	files := map[string][]byte{prefix + "_manifest.json": []byte(manifest)}
	for _, platform := range o.platformsOr(allPlatforms...) {
		if files[archiveName(product.Version, platform)], err = o.archive(ctx, platform); err != nil {
			return err
		}
	}
	var sums []byte
	for _, name := range slices.Sorted(maps.Keys(files)) {
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(files[name]), name)
	}
	files[prefix+"_SHA256SUMS"] = sums
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(cmp.Or(o.dir, "dist"), name)
		if err := save(path, files[name]); err != nil {
			return err
		}
		fmt.Println(path)
	}
	return nil
}
