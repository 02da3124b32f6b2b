package main

import (
	"regexp"
	"strings"
)

// word matches, in order of preference, a plural acronym that ends the name, an
// acronym with the word after it, and any other word.
var word = regexp.MustCompile(`([A-Z]{2,}s$)|([A-Z]+)([A-Z][a-z][a-z0-9]*)|([A-Z]+[a-z0-9]*|[a-z0-9]+)`)

// snake spells a JSON name as HCL does: clusterIPs is cluster_ips.
func snake(name string) string {
	var words []string
	for _, match := range word.FindAllStringSubmatch(name, -1) {
		for _, part := range match[1:] {
			if part != "" {
				words = append(words, strings.ToLower(part))
			}
		}
	}
	return strings.Join(words, "_")
}

// singular names the block that is repeated for each element of a list.
func singular(name string) string {
	return respell(name, [][2]string{{"ies", "y"}, {"sses", "ss"}, {"statuses", "status"}, {"ss", "ss"}, {"status", "status"}, {"s", ""}})
}

// plural names a kind in URLs.
func plural(kind string) string {
	return respell(strings.ToLower(kind), [][2]string{{"endpoints", "endpoints"}, {"s", "ses"}, {"y", "ies"}, {"", "s"}})
}

// respell swaps the first ending that fits.
func respell(name string, endings [][2]string) string {
	for _, ending := range endings {
		if stem, ok := strings.CutSuffix(name, ending[0]); ok {
			return stem + ending[1]
		}
	}
	return name
}
