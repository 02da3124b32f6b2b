package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

func loadManual(t *testing.T) *manual {
	t.Helper()
	m, err := load(t.Context(), os.DirFS("../.."))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// The end-to-end tests run every file that this one finds.
func TestEveryTypeHasAnExample(t *testing.T) {
	m := loadManual(t)
	shown := map[string]bool{}
	for _, e := range m.entries {
		if e.aliasOf != nil {
			continue
		}
		shown[path.Dir(e.exampleFile())] = true
		if text, _ := fs.ReadFile(m.repository, e.exampleFile()); !regexp.MustCompile(`\b` + e.name + `\b`).Match(text) {
			t.Errorf("write an example of %s in %s", e.name, e.exampleFile())
		}
	}
	for _, f := range []family{resources, dataSources, ephemeralResources, listResources, actions, functions} {
		dirs, _ := fs.Glob(m.repository, path.Join("examples", f.dir, "*"))
		for _, dir := range dirs {
			if !shown[dir] {
				t.Errorf("no page shows %s", dir)
			}
		}
	}
}

func TestEveryPageSuitsTheRegistry(t *testing.T) {
	const registryLimit = 500_000
	for file, text := range loadManual(t).existing {
		if front, err := readFrontMatter(text); err != nil || front.Title == "" || front.Description == "" {
			t.Errorf("%s needs front matter with a page_title and a description (%v)", file, err)
		}
		if len(text) > registryLimit {
			t.Errorf("%s is longer than the registry shows", file)
		}
	}
}

var (
	linkPattern    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	headingPattern = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchors   = regexp.MustCompile(`[^\w -]`)
)

func TestLinksLeadSomewhere(t *testing.T) {
	m := loadManual(t)
	for file, text := range m.existing {
		for _, link := range linkPattern.FindAllStringSubmatch(text, -1) {
			target := file
			if link[1] != "" {
				target = path.Join(path.Dir(file), link[1])
			}
			if _, err := fs.Stat(m.repository, path.Join("docs", target)); err != nil {
				t.Errorf("%s: %v", file, err)
			} else if linked, isPage := m.existing[target]; isPage && link[2] != "" && !hasAnchor(linked, link[2]) {
				t.Errorf("%s: %s has no anchor %q", file, target, link[2])
			}
		}
	}
}

func hasAnchor(text, anchor string) bool {
	for _, heading := range headingPattern.FindAllStringSubmatch(text, -1) {
		if slug(notInAnchors.ReplaceAllString(heading[1], "")) == anchor {
			return true
		}
	}
	return strings.Contains(text, `<a id="`+anchor+`">`)
}

func TestPagesSayWhatDiffers(t *testing.T) {
	pages, err := loadManual(t).pages()
	if err != nil {
		t.Fatal(err)
	}
	for file, wanted := range map[string][]string{
		"resources/deployment_v1.md": {"(../guides/reference-pod-spec.md#pod-spec)", `id = "NAMESPACE/NAME"`, "`spec.selector` replaces", "10m to create"},
		"resources/namespace_v1.md":  {"Here there is no `namespace`.", `id = "NAME"`},
		"resources/daemonset.md":     {"Another name for [`kubernetes_daemon_set_v1`]"},
		"guides/reference-volume.md": {"Defaults to `\"0644\"`."},
	} {
		for _, part := range wanted {
			if !strings.Contains(pages[file], part) {
				t.Errorf("%s lacks %q", file, part)
			}
		}
	}
}

func TestDescriptionsReadWellInATable(t *testing.T) {
	for _, c := range []struct{ api, description, want string }{
		{"fsType", "fsType is the filesystem type.", "The filesystem type."},
		{"medium", "medium represents what backs it.", "Represents what backs it."},
		{"name", "Name must be unique.", "Name must be unique."},
		{"path", "path of the directory.", "Path of the directory."},
		{"host", "Host address to use.", "Host address to use."},
		{"", "metadata.name or <key> | '*', as `a|<b>*`.", "metadata.name or &lt;key> \\| '\\*', as `a\\|<b>*`."},
	} {
		if got := cell(tidy(c.description, c.api)); got != c.want {
			t.Errorf("%q became %q, want %q", c.description, got, c.want)
		}
	}
}
