// Command catalog writes the generated part of internal/catalog into the
// current directory. It reads the Go source of the Kubernetes API types, at the
// version of k8s.io/apimachinery in go.mod, spells each field by the rules in
// names.go, and applies the table in exceptions.go. The resources to generate
// are listed in resources.go.
package main

import (
	"fmt"
	"os"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "catalog:", err)
		os.Exit(1)
	}
}

func run() error {
	files, err := generate()
	if err != nil {
		return err
	}
	for name, text := range files {
		if err := os.WriteFile(name, text, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// generate returns the text of each generated file, by name.
func generate() (map[string][]byte, error) {
	api, err := openSource()
	if err != nil {
		return nil, err
	}
	b := newBuilder(api, exceptions)
	kinds, types, err := b.catalog(resources)
	if err != nil {
		return nil, err
	}
	return emit(api.version, kinds, types, b.origins)
}
