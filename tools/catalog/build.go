package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hawser.local/hawser/internal/catalog"
)

// reserved are the top-level names that Terraform or the provider itself uses.
var reserved = strings.Fields("connection count depends_on for_each lifecycle locals provider provisioner cluster id timeouts")

// builder turns API types into the catalog's.
type builder struct {
	api     *source
	rules   []rule
	origins map[*catalog.Struct]string // The name of the Go type behind each.
}

// rule is one selector of an exception.
type rule struct {
	text     string
	selector selector
	apply    edit
	used     bool
}

func newBuilder(api *source, table []exception) *builder {
	b := &builder{api: api, origins: map[*catalog.Struct]string{}}
	for _, row := range table {
		for pattern := range strings.FieldsSeq(row.where) {
			for _, text := range expand(pattern) {
				b.rules = append(b.rules, rule{text: text, selector: parseSelector(text), apply: row.apply})
			}
		}
	}
	return b
}

func (b *builder) except(field *catalog.Field, at place) {
	for i := range b.rules {
		if r := &b.rules[i]; r.selector.matches(at) {
			r.apply(field)
			r.used = true
		}
	}
}

// catalog returns every stable kind, and the typed resources.
func (b *builder) catalog(list []resource) ([]*catalog.Kind, []catalog.Type, error) {
	declared, err := b.stableTypes()
	if err != nil {
		return nil, nil, err
	}
	kinds := map[string]*catalog.Kind{}
	for key, decl := range declared {
		if decl.markers.has("genclient") && !decl.markers.has("genclient:noVerbs") {
			kinds[key] = kindOf(decl, plural(decl.name))
		}
	}
	var types []catalog.Type
	for _, r := range list {
		decl, ok := declared[r.kind]
		if !ok {
			return nil, nil, fmt.Errorf("the API has no kind %q", r.kind)
		}
		kind := cmp.Or(kinds[r.kind], kindOf(decl, ""))
		for _, name := range expand(r.names) {
			t, err := b.typeOf(r, name, kind, decl)
			if err != nil {
				return nil, nil, fmt.Errorf("%s: %w", name, err)
			}
			types = append(types, t)
		}
	}
	var sorted []*catalog.Kind
	for _, key := range slices.Sorted(maps.Keys(kinds)) {
		sorted = append(sorted, kinds[key])
	}
	return sorted, types, b.unusedRules()
}

// stableTypes returns the Go types by keys such as "apps/v1 Deployment".
func (b *builder) stableTypes() (map[string]*declaration, error) {
	packages, err := b.api.stable()
	declared := map[string]*declaration{}
	for _, pkg := range packages {
		for name, decl := range pkg.types {
			declared[pkg.apiVersion()+" "+name] = decl
		}
	}
	return declared, err
}

func kindOf(decl *declaration, plural string) *catalog.Kind {
	return &catalog.Kind{
		APIVersion: decl.pkg.apiVersion(), Kind: decl.name, Plural: plural,
		Namespaced: !decl.markers.has("genclient:nonNamespaced"),
	}
}

// typeOf builds one resource. The first of a kind gives the kind its fields.
func (b *builder) typeOf(r resource, name string, kind *catalog.Kind, decl *declaration) (catalog.Type, error) {
	body, status, err := b.object(decl, kind, name)
	if err != nil {
		return catalog.Type{}, err
	}
	if kind.Body == nil {
		kind.Body, kind.Status = body, status
	}
	t := catalog.Type{
		Name: "kubernetes_" + name, Description: describe(decl.doc), Kind: kind, Body: body,
		SchemaVersion: r.schema, IdentityVersion: 1, Timeouts: r.timeouts.orDefault(), Wait: r.wait, Lifecycle: r.lifecycle,
	}
	if r.firstIdentity {
		t.IdentityVersion = 0
	}
	if r.shows != "" {
		t.Status = &catalog.Field{
			Name: "status", API: "status", Description: "The state that the cluster reports.",
			Encoding: catalog.Nested, Flags: catalog.ReadOnly, Struct: b.readOnly(status, strings.Fields(r.shows)),
		}
	}
	return t, checkNames(body, reserved)
}

// object builds the top level of a kind, as one resource spells it.
func (b *builder) object(decl *declaration, kind *catalog.Kind, resourceName string) (body, status *catalog.Struct, err error) {
	scope := "ClusterScoped"
	if kind.Namespaced {
		scope = "Namespaced"
	}
	at := place{holds: append(decl.names(), resourceName, scope, "Object"), inline: true}
	if body, err = b.structAt(decl, at, at.holds); err != nil {
		return nil, nil, err
	}
	b.except(&catalog.Field{Struct: body}, at)
	if field := body.ByAPI("status"); field != nil {
		status = b.readOnly(field.Struct, nil)
		body.Fields = slices.DeleteFunc(body.Fields, func(f catalog.Field) bool { return f.API == "status" })
	}
	return body, status, checkNames(status, nil)
}

// readOnly copies a struct as computed attributes, keeping at every depth only
// the named fields, if any are named. Terraform has no place for descriptions
// inside such an attribute.
func (b *builder) readOnly(s *catalog.Struct, only []string) *catalog.Struct {
	if s == nil {
		return nil
	}
	result := &catalog.Struct{}
	b.origins[result] = b.origins[s]
	for _, f := range s.Fields {
		if !f.Is(catalog.Unsent) && (only == nil || slices.Contains(only, f.API)) {
			result.Fields = append(result.Fields, catalog.Field{
				Name: f.Name, API: f.API, Encoding: f.Encoding, Shape: f.Shape,
				Flags: catalog.ReadOnly | f.Flags&catalog.Sensitive, Struct: b.readOnly(f.Struct, only), Keys: f.Keys,
			})
		}
	}
	return result
}

// checkNames refuses a name that is taken, by a sibling or by Terraform.
func checkNames(s *catalog.Struct, taken []string) error {
	if s == nil {
		return nil
	}
	taken = append(slices.Clip(taken), "dynamic")
	for _, f := range s.Fields {
		if slices.Contains(taken, f.Name) {
			return fmt.Errorf("%s: the name %q is taken; give the field another in exceptions.go", f.API, f.Name)
		}
		if err := checkNames(f.Struct, nil); err != nil {
			return fmt.Errorf("%s.%w", f.API, err)
		}
		taken = append(taken, f.Name)
	}
	return nil
}

func (b *builder) unusedRules() error {
	var unused []error
	for _, r := range b.rules {
		if !r.used {
			unused = append(unused, fmt.Errorf("the exception for %s matches nothing", r.text))
		}
	}
	return errors.Join(unused...)
}
