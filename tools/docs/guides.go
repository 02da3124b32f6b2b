package main

import (
	"fmt"
	"strings"

	"hawser.local/hawser/internal/catalog"
)

// guidesFor names the guides that explain how an entry behaves.
func guidesFor(e *entry) []string {
	name := strings.TrimPrefix(e.name, prefix)
	switch {
	case e.family == listResources:
		return []string{"adopting"}
	case e.family == actions:
		return []string{"actions"}
	case e.family != resources || e.typed != nil && e.typed.Lifecycle != catalog.Stored:
		return []string{"reading"}
	case name == "bundle":
		return []string{"bundles"}
	case name == "secret_v1":
		return []string{"secrets", "objects"}
	case name == "manifest" || e.typed != nil && e.typed.Wait != nil:
		return []string{"objects", "waits"}
	case e.typed != nil:
		return []string{"objects"}
	case e.root.child("undo") != nil:
		return []string{"patches"}
	}
	return nil
}

func (m *manual) seeAlso(e *entry) string {
	var links []string
	for _, name := range guidesFor(e) {
		file := "guides/" + name + ".md"
		// The index reports front matter that cannot be read.
		if front, _ := readFrontMatter(m.existing[file]); front.Title != "" {
			links = append(links, fmt.Sprintf("[%s](../%s)", front.Title, file))
		}
	}
	if links == nil {
		return ""
	}
	return "See " + series(links, "and") + "."
}
