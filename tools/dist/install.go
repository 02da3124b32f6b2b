package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"hawser.local/hawser/internal/product"
)

func install(ctx context.Context, o options) (err error) {
	if o.dir == "" {
		if o.dir, err = impliedMirror(); err != nil {
			return err
		}
	}
	if o.dir, err = filepath.Abs(o.dir); err != nil {
		return err
	}
	replaced, err := o.shelve(ctx, []listing{{product.Address, product.Version}})
	if err != nil {
		return err
	}
	fmt.Printf(`Installed Hawser %s in %s. To use it:

  terraform {
    required_providers {
      kubernetes = { source = %q }
    }
  }
`, product.Version, o.dir, product.Address)
	if len(replaced) > 0 {
		o.adviseRelock(product.Address)
	}
	return nil
}

// impliedMirror returns a folder that both CLIs search unless they are configured otherwise.
func impliedMirror() (string, error) {
	if runtime.GOOS == "windows" {
		appData, err := os.UserConfigDir()
		return filepath.Join(appData, "terraform.d", "plugins"), err
	}
	home, err := os.UserHomeDir()
	usual, settings := filepath.Join(home, ".terraform.d"), os.Getenv("XDG_CONFIG_HOME")
	// OpenTofu stops reading its credentials from XDG_CONFIG_HOME once the usual folder exists.
	switch {
	case exists(usual) || settings == "" || !exists(filepath.Join(settings, "opentofu")):
		return filepath.Join(usual, "plugins"), err
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support", "io.terraform", "plugins"), err
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "terraform", "plugins"), err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
