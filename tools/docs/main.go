// Command docs writes the reference pages, in the registry's layout, from the
// provider's schema, the catalog and the files in examples/. It deletes the
// pages that it no longer writes, and leaves hand-written guides alone.
package main

//go:generate go run . ../..

import (
	"context"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: docs REPOSITORY")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal("docs: ", err)
	}
}

func run(root string) error {
	m, err := load(context.Background(), os.DirFS(root))
	if err != nil {
		return err
	}
	pages, err := m.pages()
	if err != nil {
		return err
	}
	for name, text := range m.existing {
		if pages[name] == "" && isGenerated(text) {
			if err := os.Remove(filepath.Join(root, "docs", name)); err != nil {
				return err
			}
		}
	}
	for name, text := range pages {
		file := filepath.Join(root, "docs", name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// readPages returns the text of each page, by its path below docs/.
func readPages(repository fs.FS) (map[string]string, error) {
	pages := map[string]string{}
	err := fs.WalkDir(repository, "docs", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".md") {
			return err
		}
		text, err := fs.ReadFile(repository, name)
		pages[strings.TrimPrefix(name, "docs/")] = string(text)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("reading the manual: %w", err)
	}
	return pages, nil
}
