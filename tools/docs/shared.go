package main

import (
	"fmt"
	"slices"
	"strings"
)

// structure is a block that many types have, and that is written once.
type structure struct {
	page, title string
	// The block is taken from this path of this resource. Others are
	// recognised by holding all of the marker fields.
	resource, path, markers string
	reader                  bool // The resource is a data source.

	root *field
}

var structures = []structure{
	{page: "Common blocks", title: "Metadata", resource: "config_map_v1", path: "metadata", markers: "labels annotations"},
	{page: "Common blocks", title: "Metadata of a data source", resource: "config_map_v1", reader: true, path: "metadata", markers: "labels uid"},
	{page: "Common blocks", title: "Label selector", resource: "deployment_v1", path: "spec.selector", markers: "match_labels match_expressions"},
	{page: "Common blocks", title: "Timeouts", resource: "config_map_v1", path: "timeouts", markers: "create delete"},
	{page: "Common blocks", title: "Deletion", resource: "config_map_v1", path: "deletion", markers: "keep propagation"},
	{page: "Common blocks", title: "Wait", resource: "manifest", path: "wait", markers: "rollout condition"},
	{page: "Pod spec", title: "Pod spec", resource: "deployment_v1", path: "spec.template.spec", markers: "container volume"},
	{page: "Container", title: "Container", resource: "pod_v1", path: "spec.container", markers: "image liveness_probe"},
	{page: "Volume", title: "Volume", resource: "pod_v1", path: "spec.volume", markers: "empty_dir projected"},
	{page: "Job spec", title: "Job spec", resource: "job_v1", path: "spec", markers: "backoff_limit template"},
}

// A block that differs from a shared one in more ways is clearer written out.
const maxDifferences = 4

func (s structure) file() string { return "guides/reference-" + slug(s.page) + ".md" }

func slug(text string) string {
	return strings.NewReplacer(" ", "-", ".", "-").Replace(strings.ToLower(text))
}

func (m *manual) sharedStructures() ([]structure, error) {
	shared := slices.Clone(structures)
	for i, s := range shared {
		var f *field
		from := resources
		if s.reader {
			from = dataSources
		}
		if e := m.find(from, prefix+s.resource); e != nil {
			f = e.root
		}
		for name := range strings.SplitSeq(s.path, ".") {
			f = f.child(name)
		}
		if shared[i].root = f; f == nil {
			return nil, fmt.Errorf("the shared structure %q is not at %s.%s", s.title, s.resource, s.path)
		}
	}
	return shared, nil
}

// recognise returns the shared structure that is nearest to f, if any is near, and how f departs from it.
func (m *manual) recognise(f *field) (nearest *structure, departures *differences) {
	for i, s := range m.shared {
		if f.use == readOnly || slices.ContainsFunc(strings.Fields(s.markers), func(name string) bool { return f.child(name) == nil }) {
			continue
		}
		d := compare(s.root, f)
		if len(d.extra) == 0 && len(d.changed) <= maxDifferences && (nearest == nil || len(d.changed) < len(departures.changed)) {
			nearest, departures = &m.shared[i], d
		}
	}
	return nearest, departures
}

func (m *manual) sharedPages() map[string]string {
	pages := map[string]*page{}
	for _, s := range m.shared {
		p := pages[s.file()]
		if p == nil {
			p = m.newPage(s.page, "Shared structures", "Arguments that several resources have in common.")
			pages[s.file()] = p
		}
		if s.title == s.page {
			p.tables(s.root, "")
			continue
		}
		p.say("## %s", s.title)
		p.tables(s.root, s.root.name)
	}
	texts := map[string]string{}
	for file, p := range pages {
		p.say(credit)
		texts[file] = p.String()
	}
	return texts
}

// differences are the ways in which one block departs from another.
type differences struct{ missing, extra, changed []string }

func compare(usual, f *field) *differences {
	d := &differences{}
	d.collect(usual, f, "")
	return d
}

func (d *differences) collect(usual, f *field, path string) {
	for _, u := range usual.fields {
		if f.child(u.name) == nil {
			d.missing = append(d.missing, code(path+u.name))
		}
	}
	for _, c := range f.fields {
		u, name := usual.child(c.name), code(path+c.name)
		switch {
		case u == nil:
			d.extra = append(d.extra, name)
			continue
		case c.use != u.use:
			d.changed = append(d.changed, fmt.Sprintf("%s is %s", name, c.use))
		case c.kind != u.kind:
			d.changed = append(d.changed, fmt.Sprintf("%s has the type %s", name, c.kind))
		case c.fallback != u.fallback && c.fallback == "":
			d.changed = append(d.changed, name+" has no default")
		case c.fallback != u.fallback:
			d.changed = append(d.changed, name+" defaults to "+code(c.fallback))
		case u.inert && !c.inert:
			d.changed = append(d.changed, name+" takes effect")
		}
		d.collect(u, c, path+c.name+".")
	}
}

func (d *differences) clauses() (clauses []string) {
	if len(d.missing) > 0 {
		clauses = append(clauses, "there is no "+series(d.missing, "or"))
	}
	if len(d.extra) > 0 {
		clauses = append(clauses, "there is also "+series(d.extra, "and"))
	}
	return append(clauses, d.changed...)
}

func here(clauses []string) string {
	if len(clauses) == 0 {
		return ""
	}
	return "Here " + strings.Join(clauses, "; ") + "."
}
