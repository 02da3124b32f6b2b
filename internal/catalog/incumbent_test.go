package catalog_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/testcluster/tfcli"
	"hawser.local/hawser/internal/testcluster/toolbox"
)

// untyped are the resources of hashicorp/kubernetes that the catalog does not
// describe. No server has the API behind the last.
const untyped = `kubernetes_manifest kubernetes_labels kubernetes_annotations kubernetes_env kubernetes_node_taint
	kubernetes_config_map_v1_data kubernetes_secret_v1_data kubernetes_ingress`

// notSettable are arguments there, and read-only here as on every other type.
const notSettable = `kubernetes_validating_admission_policy_v1.metadata.uid kubernetes_validating_admission_policy_v1.metadata.generation
	kubernetes_validating_admission_policy_v1.metadata.resource_version`

// notAssigned are computed there. Here removing one removes it from the object,
// in the places where the server assigns nothing or only a declared default.
const notAssigned = `
	kubernetes_job.metadata.labels kubernetes_job_v1.metadata.labels
	template.metadata.name job_template.metadata.name volume_claim_template.metadata.name
	volume_claim_template.spec.storage_class_name volume_claim_template.spec.volume_name job_template.spec.completion_mode
	resources.limits resources.requests container.restart_policy init_container.restart_policy spec.hostname template.spec.node_name template.spec.service_account_name
	secret_ref.namespace controller_expand_secret_ref.namespace controller_publish_secret_ref.namespace
	node_publish_secret_ref.namespace node_stage_secret_ref.namespace spec.target_cpu_utilization_percentage
	template.spec.active_deadline_seconds template.spec.node_selector template.spec.priority_class_name template.spec.runtime_class_name
	template.spec.subdomain template.spec.dns_policy template.spec.restart_policy template.spec.termination_grace_period_seconds
	template.spec.host_ipc template.spec.host_network template.spec.host_pid`

// incumbent returns a workspace that is set up for hashicorp/kubernetes, and its schema.
func incumbent(t *testing.T) (*tfcli.Workspace, *tfjson.ProviderSchema) {
	t.Helper()
	provider, err := tfcli.Incumbent(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	workspace, err := tfcli.New(t.Context(), toolbox.Terraform, t.TempDir(), provider)
	if err != nil {
		t.Fatal(err)
	}
	if err := workspace.Write("provider.tf", fmt.Sprintf("provider \"kubernetes\" {\n  config_path = %q\n}\n", server.Kubeconfig)); err != nil {
		t.Fatal(err)
	}
	result, err := workspace.Run(t.Context(), "providers", "schema", "-json")
	if err != nil {
		t.Fatal(err)
	}
	var schemas tfjson.ProviderSchemas
	if err := json.Unmarshal([]byte(result.Stdout), &schemas); err != nil {
		t.Fatal(err)
	}
	return workspace, schemas.Schemas["registry.terraform.io/hashicorp/kubernetes"]
}

func TestCatalogCoversTheIncumbentsSchema(t *testing.T) {
	_, theirs := incumbent(t)
	elsewhere := allow(t, untyped)
	c := comparison{T: t, notSettable: allow(t, notSettable), notAssigned: allow(t, notAssigned)}
	for name, schema := range theirs.ResourceSchemas {
		at := slices.IndexFunc(catalog.Types, func(typed catalog.Type) bool { return typed.Name == name })
		if at < 0 {
			if !elsewhere.cover(name) {
				t.Errorf("%s is missing", name)
			}
			continue
		}
		typed := catalog.Types[at]
		if uint64(typed.SchemaVersion) != schema.Version {
			t.Errorf("%s: schema version %d, want %d", name, typed.SchemaVersion, schema.Version)
		}
		if identity := theirs.ResourceIdentitySchemas[name]; identity != nil && uint64(typed.IdentityVersion) != identity.Version {
			t.Errorf("%s: identity version %d, want %d", name, typed.IdentityVersion, identity.Version)
		}
		c.block(name, withoutFrame(schema.Block), wholeBody(typed))
	}
}

// withoutFrame drops what every typed resource has, and the catalog does not describe.
func withoutFrame(block *tfjson.SchemaBlock) *tfjson.SchemaBlock {
	delete(block.Attributes, "id")
	delete(block.Attributes, "timeouts")
	delete(block.NestedBlocks, "timeouts")
	return block
}

// wholeBody adds a type's status and wait argument to its fields.
func wholeBody(typed catalog.Type) *catalog.Struct {
	fields := slices.Clone(typed.Body.Fields)
	if typed.Status != nil {
		fields = append(fields, *typed.Status)
	}
	switch wait := typed.Wait; {
	case wait != nil && wait.Phases:
		fields = append(fields, catalog.Field{Name: wait.Argument, Shape: catalog.List})
	case wait != nil && wait.Default:
		fields = append(fields, catalog.Field{Name: wait.Argument, Encoding: catalog.Boolean, Default: true})
	case wait != nil:
		fields = append(fields, catalog.Field{Name: wait.Argument, Encoding: catalog.Boolean})
	}
	return &catalog.Struct{Fields: fields}
}

func byName(s *catalog.Struct, name string) *catalog.Field {
	if at := slices.IndexFunc(s.Fields, func(f catalog.Field) bool { return f.Name == name }); at >= 0 {
		return &s.Fields[at]
	}
	return nil
}

type comparison struct {
	*testing.T
	notSettable, notAssigned allowances
}

func (c comparison) block(path string, theirs *tfjson.SchemaBlock, ours *catalog.Struct) {
	for name, attribute := range theirs.Attributes {
		c.attribute(path+"."+name, attribute, byName(ours, name))
	}
	for name, block := range theirs.NestedBlocks {
		c.nestedBlock(path+"."+name, block, byName(ours, name))
	}
	for _, f := range ours.Fields {
		if f.Is(catalog.Required) && theirs.Attributes[f.Name] == nil && theirs.NestedBlocks[f.Name] == nil {
			c.Errorf("%s.%s is new, yet required", path, f.Name)
		}
	}
}

func (c comparison) nestedBlock(path string, theirs *tfjson.SchemaBlockType, f *catalog.Field) {
	switch {
	case f == nil || f.Encoding != catalog.Nested || f.Is(catalog.Attribute|catalog.ReadOnly):
		c.Errorf("%s is missing, or no block", path)
		return
	case string(theirs.NestingMode) != collectionOf(f):
		c.Errorf("%s: nests as a %s, want %s", path, collectionOf(f), theirs.NestingMode)
	case f.Is(catalog.Required) && theirs.MinItems == 0:
		c.Errorf("%s is required only here", path)
	case f.MaxItems != 0 && uint64(f.MaxItems) != theirs.MaxItems:
		c.Errorf("%s: at most %d, want %d", path, f.MaxItems, theirs.MaxItems)
	}
	c.block(path, theirs.Block, f.Struct)
}

func (c comparison) attribute(path string, theirs *tfjson.SchemaAttribute, f *catalog.Field) {
	switch {
	case f == nil:
		c.Errorf("%s is missing", path)
		return
	case f.Is(catalog.Required) && !theirs.Required:
		c.Errorf("%s is required only here", path)
	case theirs.Sensitive && !f.Is(catalog.Sensitive), theirs.WriteOnly != f.Is(catalog.WriteOnly):
		c.Errorf("%s differs in being sensitive or write-only", path)
	case f.Is(catalog.ReadOnly) == (theirs.Optional || theirs.Required) && !c.notSettable.cover(path):
		c.Errorf("%s differs in being read-only", path)
	case theirs.Computed && !f.Is(catalog.ServerAssigned|catalog.ReadOnly) && !c.notAssigned.cover(path):
		c.Errorf("%s is computed only there", path)
	}
	if nested := theirs.AttributeNestedType; nested != nil {
		if !f.Is(catalog.Attribute) || (nested.NestingMode == tfjson.SchemaNestingModeSingle) != (f.Shape == catalog.Single) || f.Shape == catalog.Set {
			c.Errorf("%s is no %s attribute", path, nested.NestingMode)
			return
		}
		c.block(path, &tfjson.SchemaBlock{Attributes: nested.Attributes}, f.Struct)
		return
	}
	want, err := theirs.AttributeType.MarshalJSON()
	if got := typeOf(f); err != nil || got != string(want) || f.Struct != nil && !f.Is(catalog.ReadOnly) {
		c.Errorf("%s: type %s, want an attribute of %s (%v)", path, got, want, err)
	}
}

// typeOf spells a field's type as Terraform's JSON does.
func typeOf(f *catalog.Field) string {
	element := `"` + scalarType(f) + `"`
	if f.Struct != nil {
		members := map[string]string{}
		for _, member := range f.Struct.Fields {
			members[member.Name] = fmt.Sprintf("%q:%s", member.Name, typeOf(&member))
		}
		var sorted []string
		for _, name := range slices.Sorted(maps.Keys(members)) {
			sorted = append(sorted, members[name])
		}
		element = `["object",{` + strings.Join(sorted, ",") + `}]`
	} else if f.Shape == catalog.Single {
		return element
	}
	return fmt.Sprintf("[%q,%s]", collectionOf(f), element)
}

func collectionOf(f *catalog.Field) string {
	return map[catalog.Shape]string{catalog.Single: "list", catalog.List: "list", catalog.Set: "set", catalog.Map: "map"}[f.Shape]
}
