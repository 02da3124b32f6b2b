package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
)

func (m *manual) entryPage(e *entry) string {
	p := m.newPage(fmt.Sprintf("%s (%s)", e.name, e.family.noun), subcategory(e), e.root.description)
	if e.aliasOf != nil {
		p.say("Another name for %s, which has the example and the arguments. %s", e.aliasOf.link(), here(compare(e.aliasOf.root, e.root).clauses()))
		return p.String()
	}
	if e.function != nil {
		p.function(e)
		return p.String()
	}
	p.say("%s", cell(e.root.description))
	p.say("%s", sentences(kindOf(e), m.aliases(e), m.seeAlso(e)))
	p.example(e.exampleFile())
	p.say("## Schema")
	root := e.root
	if twin := m.find(resources, e.name); twin != nil && e.family != resources && e.typed != nil {
		var omitted []string
		if root, omitted = without(root, twin.root); len(omitted) > 0 {
			p.say("It also returns %s, which the resource %s describes.", series(omitted, "and"), twin.link())
		}
	}
	if e.family == listResources {
		p.say("These go in the `config` block.")
	}
	p.tables(root, "")
	if e.family == resources && e.typed != nil && e.typed.Lifecycle == catalog.Stored {
		p.lifecycle(e.typed)
	}
	if e.imports {
		p.importing(e)
	}
	if e.typed != nil && e.family != listResources {
		p.say(credit)
	}
	return p.String()
}

func kindOf(e *entry) string {
	if e.typed == nil {
		return ""
	}
	return fmt.Sprintf("The kind is `%s`, in `%s`.", e.typed.Kind.Kind, e.typed.Kind.APIVersion)
}

func (m *manual) aliases(e *entry) string {
	var names []string
	for _, other := range m.entries {
		if other.aliasOf == e {
			names = append(names, other.link())
		}
	}
	if names == nil {
		return ""
	}
	return "Also named " + series(names, "and") + "."
}

// without drops from a reader's fields the results that its resource documents.
func without(reader, twin *field) (rest *field, omitted []string) {
	rest = &field{use: reader.use}
	for _, f := range reader.fields {
		if usual := twin.child(f.name); usual != nil && usual.use != readOnly && (isResult(f) || f.name == "spec") {
			omitted = append(omitted, code(f.name))
		} else {
			rest.fields = append(rest.fields, f)
		}
	}
	return rest, omitted
}

func isResult(f *field) bool {
	return f.use == readOnly || len(f.fields) > 0 && !slices.ContainsFunc(f.fields, func(c *field) bool { return !isResult(c) })
}

func (p *page) function(e *entry) {
	p.say("%s", e.function.Summary)
	if e.function.Description != e.function.Summary {
		p.say("%s", e.function.Description)
	}
	p.example(e.exampleFile())
	var parameters, meanings []string
	for _, parameter := range e.function.Parameters {
		parameters = append(parameters, parameter.Name+" "+typeName(parameter.Type))
		meanings = append(meanings, fmt.Sprintf("- `%s`: %s", parameter.Name, parameter.Description))
	}
	p.say("## Signature")
	p.say("```text\nprovider::kubernetes::%s(%s) %s\n```", e.name, strings.Join(parameters, ", "), typeName(e.function.Return.Type))
	p.say("%s", strings.Join(meanings, "\n"))
}

func (p *page) lifecycle(t *catalog.Type) {
	always, sometimes := []string{"the name"}, []string{}
	if t.Kind.Namespaced {
		always = append(always, "the namespace")
	}
	for _, immutable := range catalog.Immutables(object.Ref{APIVersion: t.Kind.APIVersion, Kind: t.Kind.Kind}.GroupKind()) {
		name := code(spell(t.Body, immutable.Path))
		if immutable.When == catalog.Always && immutable.Except == nil {
			always = append(always, name)
		} else if !slices.ContainsFunc(sometimes, func(listed string) bool { return covers(listed, name) }) {
			sometimes = append(sometimes, name)
		}
	}
	p.say("## Lifecycle")
	replacing := "A change to " + series(always, "or") + " replaces the object."
	if len(sometimes) > 0 {
		replacing += " So does a change to " + series(sometimes, "or") + " that Kubernetes cannot make in place."
	}
	p.say("%s", replacing)
	p.say("By default, `timeouts` allows %s to create, %s to update and %s to delete.", brief(t.Timeouts.Create), brief(t.Timeouts.Update), brief(t.Timeouts.Delete))
}

// covers reports whether one path, as a code span, is another or leads to it.
func covers(outer, inner string) bool {
	return outer == inner || strings.HasPrefix(inner, strings.TrimSuffix(outer, "`")+".")
}

// spell turns a path of API names into HCL's.
func spell(s *catalog.Struct, path string) string {
	names := strings.Split(path, ".")
	for i, name := range names {
		if f := s.ByAPI(name); f != nil {
			names[i], s = f.Name, f.Struct
		}
	}
	return strings.Join(names, ".")
}

func brief(d time.Duration) string {
	if d%time.Minute == 0 {
		return fmt.Sprintf("%dm", d/time.Minute)
	}
	return d.String()
}

func (p *page) importing(e *entry) {
	var kind *catalog.Kind
	if e.typed != nil {
		kind = e.typed.Kind
	}
	id := resource.ID(object.Ref{APIVersion: "API_VERSION", Kind: "KIND", Namespace: "NAMESPACE", Name: "NAME"}, kind)
	p.say("## Import")
	p.hcl(fmt.Sprintf("import {\n  to = %s.example\n  id = %q\n}", e.name, id))
	p.say("For an object in one of several clusters, put `CLUSTER//` before the id.")
}
