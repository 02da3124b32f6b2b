package main

import (
	"slices"
	"testing"
)

// Lock files hold these numbers, and `init -upgrade` needs them to rise with Hawser's.
func TestStandInVersions(t *testing.T) {
	for hawser, want := range map[string][]string{
		"0.1.0":  {"2.1001.0", "3.1001.0"},
		"0.12.4": {"2.1012.4", "3.1012.4"},
		"1.2.3":  {"2.1102.3", "3.1102.3"},
	} {
		if got := standInVersions(hawser); !slices.Equal(got, want) {
			t.Errorf("Hawser %s stands in as %v, want %v", hawser, got, want)
		}
	}
}
