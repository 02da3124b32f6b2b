package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-version"

	"hawser.local/hawser/internal/product"
)

// Each CLI reads this address as one on its own registry.
const incumbent = "hashicorp/kubernetes"

var incumbentAddresses = []string{"registry.terraform.io/" + incumbent, "registry.opentofu.org/" + incumbent}

// settings has a CLI take the provider from the mirror alone, and all others as usual.
const settings = `provider_installation {
  filesystem_mirror {
    path    = %[1]q
    include = [%[2]s]
  }
  direct {
    exclude = [%[2]s]
  }
}
`

func mirror(ctx context.Context, o options) (err error) {
	if o.dir, err = filepath.Abs(cmp.Or(o.dir, "dist/mirror")); err != nil {
		return err
	}
	for _, pinned := range o.also {
		if v, err := version.NewSemver(pinned); err != nil || v.Core().String() != pinned {
			return fmt.Errorf("%q is not a version such as 2.38.0", pinned)
		}
	}
	versions := append(standInVersions(product.Version), o.also...)
	// Hawser's own address too, since the settings turn off the folder that install writes to.
	listings, quoted := []listing{{product.Address, product.Version}}, []string{`"` + product.Address + `"`}
	for _, address := range incumbentAddresses {
		quoted = append(quoted, `"`+address+`"`)
		for _, v := range versions {
			listings = append(listings, listing{address, v})
		}
	}
	replaced, err := o.shelve(ctx, listings)
	if err != nil {
		return err
	}
	file := filepath.Join(o.dir, "mirror.tfrc")
	if err := save(file, fmt.Appendf(nil, settings, o.dir, strings.Join(quoted, ", "))); err != nil {
		return err
	}
	fmt.Printf(`%s serves Hawser %s as %s %s.
To switch a configuration, run this in its folder (or with tofu):

  export TF_CLI_CONFIG_FILE=%s
  terraform init -upgrade
`, o.dir, product.Version, incumbent, strings.Join(versions, ", "), quote(file))
	if len(o.also) > 0 {
		fmt.Printf(`
Where the real %s is installed, first delete .terraform/providers and the block
for %s in .terraform.lock.hcl, or the CLI keeps using it.
`, strings.Join(o.also, " or "), incumbent)
	}
	if len(replaced) > 0 {
		o.adviseRelock(incumbent)
	}
	return nil
}

// standInVersions returns a version in each major line that modules ask for,
// above every real release: Hawser 1.2.3 is 2.1102.3 and 3.1102.3.
func standInVersions(hawser string) []string {
	parts := version.Must(version.NewSemver(hawser)).Segments()
	rest := fmt.Sprintf("%d.%d", 1000+100*parts[0]+parts[1], parts[2])
	return []string{"2." + rest, "3." + rest}
}
