package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster"
	"hawser.local/hawser/internal/value"
)

// fixture is a configuration of typed resources, by address. It is written as
// Terraform's JSON syntax in YAML: types without "kubernetes_", then names, then
// bodies. "parts" holds anchors. Each object gets a name and the test's
// namespace unless it has its own, and SELF stands for that name.
type fixture map[string]object.Object

func parseFixture(t *testing.T, text string) fixture {
	t.Helper()
	f := fixture{}
	for kind, resources := range try(testcluster.Parse(text)).or(t) {
		for name, body := range value.Block(resources) {
			if kind != "parts" {
				f["kubernetes_"+kind+"."+name] = value.Block(body)
			}
		}
	}
	return f
}

func loadFixtures(t *testing.T, names ...string) fixture {
	t.Helper()
	f := fixture{}
	for _, name := range names {
		maps.Copy(f, parseFixture(t, string(try(os.ReadFile(filepath.Join("testdata", "takeover", name+".yaml"))).or(t))))
	}
	return f
}

// set changes one argument. Its path has dots between its steps, and nil removes it.
func (f fixture) set(address, path string, v any) {
	var steps object.Path
	for step := range strings.SplitSeq(path, ".") {
		if len(step) == 1 && step >= "0" && step <= "9" {
			steps = steps.To(int(step[0] - '0'))
		} else {
			steps = steps.To(step)
		}
	}
	f[address] = f[address].With(steps, v)
}

func typeOf(address string) *catalog.Type {
	name, _, _ := strings.Cut(address, ".")
	return &catalog.Types[slices.IndexFunc(catalog.Types, func(t catalog.Type) bool { return t.Name == name })]
}

// declare replaces the workspace's configuration.
func (w *workspace) declare(f fixture) {
	w.t.Helper()
	resources := object.Object{}
	for address, body := range f {
		kind, name, _ := strings.Cut(address, ".")
		self := strings.NewReplacer("kubernetes", w.cluster.namespace, "_", "-", ".", "-").Replace(address)
		metadata := map[string]any{}
		if body.Get("metadata", "generate_name") == nil {
			metadata["name"] = "SELF"
		}
		if typeOf(address).Kind.Namespaced {
			metadata["namespace"] = w.cluster.namespace
		}
		text := try(json.Marshal(object.Object{"metadata": metadata}.Overlay(body))).or(w.t)
		resources = resources.With(object.Path{kind, name}, json.RawMessage(strings.ReplaceAll(string(text), "SELF", self)))
	}
	w.write("main.tf.json", string(try(json.MarshalIndent(object.Object{"resource": resources}, "", " ")).or(w.t)))
}

// refs returns the object that each typed resource of the state stands for.
func (w *workspace) refs() map[string]object.Ref {
	w.t.Helper()
	refs := map[string]object.Ref{}
	for address, instance := range w.state().Instances {
		kind, metadata := typeOf(address).Kind, object.Object(value.Block(instance.Attributes["metadata"]))
		// hashicorp/kubernetes may have a generated name in the id alone.
		name := cmp.Or(metadata.Text("name"), path.Base(instance.Attributes.Text("id")))
		refs[address] = object.Ref{APIVersion: kind.APIVersion, Kind: kind.Kind, Namespace: metadata.Text("namespace"), Name: name}
	}
	return refs
}

// leaves are the scalars and empty collections of some objects, as JSON, by address and path.
type leaves map[string]string

// snapshot reads the state's objects, without what changes by itself.
func (w *workspace) snapshot() leaves {
	w.t.Helper()
	return w.snapshotAfter(func(*catalog.Struct, object.Object) {})
}

// sortSets orders the lists that are sets in HCL, in place.
func sortSets(s *catalog.Struct, o object.Object) {
	for name, v := range o {
		field := s.ByAPI(name)
		if field == nil {
			continue
		}
		for _, inner := range append(o.Items(name), o.Map(name)) {
			sortSets(field.Struct, inner)
		}
		if items, _ := v.([]any); field.Shape == catalog.Set {
			slices.SortFunc(items, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		}
	}
}

func (w *workspace) snapshotAfter(prepare func(*catalog.Struct, object.Object)) leaves {
	w.t.Helper()
	found := leaves{}
	for address, ref := range w.refs() {
		var live object.Object
		eventually(w.t, "the controller to annotate "+address, func() bool {
			live = w.cluster.get(ref)
			return ref.Kind != "Deployment" || live.Get("status", "observedGeneration") == live.Get("metadata", "generation")
		})
		delete(live, "status")
		delete(live.Map("metadata"), "managedFields")
		delete(live.Map("metadata"), "resourceVersion")
		// The first version of autoscalers has its status in annotations.
		maps.DeleteFunc(live.Map("metadata", "annotations"), func(key string, _ any) bool { return strings.HasPrefix(key, "autoscaling.alpha.") })
		if len(live.Map("metadata", "annotations")) == 0 {
			delete(live.Map("metadata"), "annotations")
		}
		prepare(typeOf(address).Body, live)
		found.add(address+" ", map[string]any(live))
	}
	return found
}

func (l leaves) add(path string, v any) {
	switch inner := v.(type) {
	case map[string]any:
		for name, field := range inner {
			l.add(path+"."+name, field)
		}
	case []any:
		for i, item := range inner {
			l.add(fmt.Sprintf("%s[%d]", path, i), item)
		}
	default:
		l[path] = fmt.Sprintf("%#v", v)
		return
	}
	if object.IsEmpty(v) {
		l[path] = "{}"
	}
}

// changesTo lists the differences as "ADDRESS .PATH: BEFORE => AFTER", with "-" for an absent value.
func (l leaves) changesTo(after leaves) []string {
	var changes []string
	both := maps.Clone(l)
	maps.Copy(both, after)
	spell := func(side leaves, path string) string {
		if text, found := side[path]; found {
			return text
		}
		return "-"
	}
	for _, path := range slices.Sorted(maps.Keys(both)) {
		if l[path] != after[path] {
			changes = append(changes, fmt.Sprintf("%s: %s => %s", path, spell(l, path), spell(after, path)))
		}
	}
	return changes
}
