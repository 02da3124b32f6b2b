package toolbox

import (
	"os"
	"path/filepath"
	"testing"
)

func TestPathTakesOnlyAnAcceptableRelease(t *testing.T) {
	cases := []struct{ name, onPath, selected, wantError string }{
		{name: "new enough", onPath: "1.14.0"},
		{name: "compared by number", onPath: "1.9.8", wantError: "1.15.5"},
		{name: "selected, though old", onPath: "1.9.8", selected: "1.9.8"},
		{name: "another is selected", onPath: "1.15.5", selected: "1.9.8", wantError: "1.9.8"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			program := filepath.Join(dir, "terraform")
			if err := os.WriteFile(program, []byte("#!/bin/sh\necho Terraform v"+c.onPath+"\n"), 0o700); err != nil {
				t.Fatal(err)
			}
			t.Setenv("PATH", dir)
			t.Setenv("HAWSER_CACHE", t.TempDir())
			t.Setenv("HAWSER_TERRAFORM_VERSION", c.selected)
			found.Clear()

			path, err := Terraform.Path(t.Context())
			if c.wantError == "" {
				if err != nil || path != program {
					t.Fatalf("got %q, %v; want %q", path, err, program)
				}
				return
			}
			want := "terraform " + c.wantError + " is needed: put it on PATH, or install micromamba, which will fetch it"
			if err == nil || err.Error() != want {
				t.Fatalf("got error %v, want %q", err, want)
			}
		})
	}
}
