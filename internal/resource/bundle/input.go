package bundle

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/documents"
	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// parsedLife is how long parsed input waits for the call that follows: a plan
// after its refresh, or an apply after its plan.
const parsedLife = 10 * time.Second

// origin is the kind of argument that an object came from.
type origin uint8

const (
	fromFile origin = iota
	inline
	writeOnly
)

// member is an object that the input asks for.
type member struct {
	// object is canonical, has the provider's defaults, and is not stamped yet.
	object object.Object
	source documents.Source
	origin origin
	known  bool
}

// input is what a bundle's arguments ask for.
type input struct {
	name     any
	revision any
	members  map[key]*member
	// complete is false while some object's identity is unknown.
	complete bool
	hooks    []documents.Document
}

func (in *input) object(k key) object.Object {
	if m := in.members[k]; m != nil {
		return m.object
	}
	return nil
}

// read returns the input of a configuration or a state. Any part of it may be unknown.
func (b *bundle) read(call *resource.Call, arguments value.Object) (*input, error) {
	in := &input{name: arguments["name"], revision: arguments["yaml_wo_revision"], members: map[key]*member{}}
	in.complete = value.IsKnown([]any{arguments["paths"], arguments["yaml"], arguments["yaml_wo"], arguments["namespace"]})
	visible, hidden := texts(arguments, "yaml"), texts(arguments, "yaml_wo")
	found, err := b.parse(value.Texts(arguments["paths"]), slices.Concat(visible, hidden))
	if err != nil {
		return nil, unreadable(err)
	}
	written, err := in.manifests(value.Plain(arguments["manifests"]))
	if err != nil {
		return nil, unreadable(err)
	}
	origins := map[string]origin{}
	for _, d := range written {
		origins[d.Source.File] = inline
	}
	for _, text := range visible {
		origins[text.Name] = inline
	}
	for _, text := range hidden {
		origins[text.Name] = writeOnly
	}

	found, in.hooks = documents.SplitHooks(slices.Concat(found, written))
	scopes := definedScopes(found)
	for _, d := range found {
		m := &member{object: engine.Canonical(d.Object), source: d.Source, origin: origins[d.Source.File]}
		m.conceal()
		if err := m.place(scopes, arguments["namespace"]); err != nil {
			return nil, unreadable(err)
		}
		if value.IsUnknown(m.object.Get("metadata", "namespace")) {
			continue
		}
		m.object = resource.WithDefaults(m.object, call.Defaults)
		m.known = value.IsKnown(call.Defaults) && (m.origin != inline || value.IsKnown(map[string]any(m.object)))
		if err := in.add(m); err != nil {
			return nil, unreadable(err)
		}
	}
	return in, nil
}

func texts(arguments value.Object, name string) []documents.Text {
	var all []documents.Text
	list, _ := arguments[name].([]any)
	for i, content := range list {
		all = append(all, documents.Text{Name: fmt.Sprintf("%s[%d]", name, i), Content: value.Text(content)})
	}
	return all
}

// parse shares its result, which nobody may change.
func (b *bundle) parse(paths []string, texts []documents.Text) ([]documents.Document, error) {
	digest := sha256.New()
	fmt.Fprintf(digest, "%q", paths)
	for _, text := range texts {
		fmt.Fprint(digest, text.Name, " ", len(text.Content), " ", text.Content)
	}
	id := string(digest.Sum(nil))
	once, shared := b.parsed.LoadOrStore(id, sync.OnceValues(func() ([]documents.Document, error) {
		return documents.Read(paths, texts...)
	}))
	found, err := once.(func() ([]documents.Document, error))()
	if err != nil {
		b.parsed.Delete(id)
	} else if !shared {
		time.AfterFunc(parsedLife, func() { b.parsed.Delete(id) })
	}
	return found, err
}

// manifests returns the objects in the HCL value whose identity is known.
func (in *input) manifests(v any) ([]documents.Document, error) {
	var found []documents.Document
	add := func(name string, item any) error {
		fields, isObject := item.(value.Object)
		o, source := object.Object(fields), documents.Source{File: name}
		switch {
		case item == nil:
		case value.IsUnknown(item) || !identityKnown(o):
			in.complete = false
		case !isObject:
			return &documents.Error{Source: source, Problem: "this is not an object. Put YAML text in the yaml argument"}
		case documents.Check(o) != nil:
			return &documents.Error{Source: source, Problem: documents.Check(o).Error()}
		default:
			found = append(found, documents.Document{Object: o, Source: source})
		}
		return nil
	}
	var problems []error
	switch v := v.(type) {
	case []any:
		for i, item := range v {
			problems = append(problems, add(fmt.Sprintf("manifests[%d]", i), item))
		}
	case value.Object:
		if _, single := v["apiVersion"].(string); single {
			return nil, &documents.Error{Source: documents.Source{File: "manifests"}, Problem: "this is one object. Put it in a list"}
		}
		for _, name := range slices.Sorted(maps.Keys(v)) {
			problems = append(problems, add(fmt.Sprintf("manifests[%q]", name), v[name]))
		}
	default:
		problems = append(problems, add("manifests", v))
	}
	return found, errors.Join(problems...)
}

// identityKnown also asks for what decides the identity of other objects, or whether this one is left out.
func identityKnown(o object.Object) bool {
	paths := []value.Path{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"}}
	if o.Ref().GroupKind() == catalog.DefinitionKind {
		paths = append(paths, value.Path{"spec", "scope"}, value.Path{"spec", "group"}, value.Path{"spec", "names", "kind"})
	}
	return !value.IsUnknown(o.Get("metadata", "annotations", "helm.sh/hook")) &&
		!slices.ContainsFunc(paths, func(path value.Path) bool { return value.IsUnknown(path.In(o)) })
}

// definedScopes tells which of the kinds that the input defines are namespaced.
func definedScopes(found []documents.Document) map[string]bool {
	namespaced := map[string]bool{}
	for _, d := range found {
		if d.Object.Ref().GroupKind() == catalog.DefinitionKind {
			namespaced[catalog.DefinedKind(d.Object)] = d.Object.Text("spec", "scope") != "Cluster"
		}
	}
	return namespaced
}

func (m *member) conceal() {
	resource.ConcealSecret(m.object)
	if m.origin == writeOnly {
		// Messages must still be able to name the object.
		content := m.object
		for _, path := range object.RefPaths {
			content = content.With(path, nil)
		}
		resource.Conceal(m.object.Ref(), content)
	}
}

// place settles the object's namespace. It asks no cluster, so that every plan
// gives the same key. A kind of unknown scope gets the default, which the
// engine disregards if it turns out cluster-scoped.
func (m *member) place(scopes map[string]bool, fallback any) error {
	ref := m.object.Ref()
	namespaced, told := scopes[ref.GroupKind()]
	if kind := catalog.Lookup(ref.APIVersion, ref.Kind); kind != nil {
		namespaced, told = kind.Namespaced, true
	}
	namespace := object.Path{"metadata", "namespace"}
	switch {
	case ref.Name == "":
		return m.problem("the %s has no metadata.name. Add one: a bundle finds its objects by name, and cannot use generateName", ref.Kind)
	case strings.Contains(ref.Name+ref.Namespace+ref.GroupKind(), "/") || strings.Contains(ref.Kind, "."):
		return m.problem(`%s cannot be an object: a name has no "/", and a kind has no "."`, ref)
	case told && !namespaced:
		m.object = m.object.With(namespace, nil)
	case ref.Namespace != "":
	case value.Text(fallback) != "" || value.IsUnknown(fallback):
		m.object = m.object.With(namespace, fallback)
	case told:
		return m.problem("%s has no metadata.namespace. Add one, or set the bundle's namespace argument", ref)
	}
	return nil
}

// add allows an exact repeat, since vendors put the same Namespace in several files.
func (in *input) add(m *member) error {
	k := keyOf(m.object.Ref())
	first := in.members[k]
	switch {
	case first == nil:
		in.members[k] = m
	case !m.known || !first.known:
		// The two may yet turn out the same. The first is the one that counts.
	case !value.Equal(first.object, m.object):
		return m.problem("%s is given twice, and differently. The first is at %s. Remove one", k, first.source)
	}
	return nil
}

func (m *member) problem(format string, args ...any) error {
	return &documents.Error{Source: m.source, Problem: fmt.Sprintf(format, args...)}
}

// inputError is the Problem for input that cannot be read, with its cause.
type inputError struct {
	*resource.Problem
	absent bool
}

func (e *inputError) Unwrap() error { return e.Problem }

func unreadable(err error) error {
	cause, ok := errors.AsType[*documents.Error](err)
	if !ok {
		return err
	}
	return &inputError{&resource.Problem{Summary: "Cannot read the bundle's input", Detail: cause.Error() + "."}, cause.Absent}
}
