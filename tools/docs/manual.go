package main

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/provider"
)

const prefix = "kubernetes_"

// family is a sort of thing that the provider offers.
type family struct{ dir, noun string }

var (
	resources          = family{"resources", "Resource"}
	dataSources        = family{"data-sources", "Data Source"}
	ephemeralResources = family{"ephemeral-resources", "Ephemeral Resource"}
	listResources      = family{"list-resources", "List Resource"}
	actions            = family{"actions", "Action"}
	functions          = family{"functions", "Function"}
)

// entry is what one page describes.
type entry struct {
	family   family
	name     string
	root     *field
	typed    *catalog.Type       // Set for a built-in kind.
	function *tfprotov6.Function // Set for a function.
	aliasOf  *entry
	imports  bool
}

func (e *entry) file() string {
	return path.Join(e.family.dir, strings.TrimPrefix(e.name, prefix)+".md")
}

func (e *entry) link() string { return fmt.Sprintf("[`%s`](../%s)", e.name, e.file()) }

func (e *entry) exampleFile() string {
	name := strings.TrimSuffix(e.family.dir, "s") + ".tf"
	if e.family == listResources {
		name += "query.hcl"
	}
	return path.Join("examples", e.family.dir, e.name, name)
}

// summary returns what the page opens with.
func (e *entry) summary() string {
	switch {
	case e.aliasOf != nil:
		return "Another name for " + e.aliasOf.name + "."
	case e.family == resources:
		return cmp.Or(summaries[strings.TrimPrefix(e.name, prefix)], e.root.description)
	case e.family == listResources:
		return cmp.Or(e.root.description, "Finds objects in a cluster for `terraform query`, which can write them as `"+e.name+"` resources and import blocks.")
	}
	return e.root.description
}

// manual is all that the pages are made from.
type manual struct {
	repository fs.FS
	existing   map[string]string
	provider   *field
	entries    []*entry
	shared     []structure
}

func load(ctx context.Context, repository fs.FS) (m *manual, err error) {
	server := provider.New()
	schema, err := server.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		return nil, err
	}
	identities, err := server.GetResourceIdentitySchemas(ctx, &tfprotov6.GetResourceIdentitySchemasRequest{})
	if err != nil {
		return nil, err
	}
	m = &manual{repository: repository, provider: fromBlock(schema.Provider.Block, nil)}
	actionSchemas := map[string]*tfprotov6.Schema{}
	for name, action := range schema.ActionSchemas {
		actionSchemas[name] = action.Schema
	}
	m.add(resources, schema.ResourceSchemas)
	m.add(dataSources, schema.DataSourceSchemas)
	m.add(ephemeralResources, schema.EphemeralResourceSchemas)
	m.add(listResources, schema.ListResourceSchemas)
	m.add(actions, actionSchemas)
	for _, name := range slices.Sorted(maps.Keys(schema.Functions)) {
		function := schema.Functions[name]
		m.entries = append(m.entries, &entry{family: functions, name: name, function: function, root: &field{description: function.Summary}})
	}
	for _, e := range m.entries {
		e.aliasOf = m.original(e)
		e.imports = e.family == resources && (identities.IdentitySchemas[e.name] != nil || e.typed != nil && e.typed.Lifecycle == catalog.SigningRequest)
		e.root.description = e.summary()
	}
	if m.shared, err = m.sharedStructures(); err != nil {
		return nil, err
	}
	m.existing, err = readPages(repository)
	return m, err
}

func (m *manual) add(f family, schemas map[string]*tfprotov6.Schema) {
	for _, name := range slices.Sorted(maps.Keys(schemas)) {
		e := &entry{family: f, name: name}
		var body *catalog.Struct
		if i := slices.IndexFunc(catalog.Types, func(t catalog.Type) bool { return t.Name == name }); i >= 0 {
			e.typed = &catalog.Types[i]
			body = bodyOf(e.typed, f)
		}
		e.root = fromBlock(schemas[name].Block, body)
		m.entries = append(m.entries, e)
	}
}

// bodyOf returns what the catalog knows about the fields of a type in one family.
func bodyOf(t *catalog.Type, f family) *catalog.Struct {
	if f == listResources {
		return nil
	}
	fields := slices.Clone(t.Body.Fields)
	if t.Status != nil && f == resources {
		fields = append(fields, *t.Status)
	} else if t.Kind.Status != nil {
		fields = append(fields, catalog.Field{Name: "status", Struct: t.Kind.Status})
	}
	if t.Wait != nil && !t.Wait.Phases {
		fields = append(fields, catalog.Field{Name: t.Wait.Argument, Default: t.Wait.Default})
	}
	return &catalog.Struct{Fields: fields}
}

func (m *manual) find(f family, name string) *entry {
	if i := slices.IndexFunc(m.entries, func(e *entry) bool { return e.family == f && e.name == name }); i >= 0 {
		return m.entries[i]
	}
	return nil
}

// original returns the entry that e is another name for, or nil. The catalog
// lists a kind's versioned name first.
func (m *manual) original(e *entry) *entry {
	if e.typed == nil {
		return m.find(e.family, e.name+"_v1")
	}
	for _, t := range catalog.Types {
		if first := m.find(e.family, t.Name); first == e {
			break
		} else if first != nil && t.Kind == e.typed.Kind && t.Lifecycle == e.typed.Lifecycle {
			return first
		}
	}
	return nil
}

// pages returns the text of every generated page, by its path below docs/.
func (m *manual) pages() (map[string]string, error) {
	pages := m.sharedPages()
	for _, e := range m.entries {
		pages[e.file()] = m.entryPage(e)
	}
	var err error
	pages["index.md"], err = m.indexPage()
	return pages, err
}
