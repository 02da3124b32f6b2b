package catalog_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/testcluster/tfcli"
	"hawser.local/hawser/internal/testcluster/toolbox"
)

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

// Names, types and nesting are compared in e2e, on the whole provider. This is what no schema of ours shows.
func TestWhatTheIncumbentComputesIsServerAssigned(t *testing.T) {
	_, theirs := incumbent(t)
	exempt := allow(t, notAssigned)
	var compare func(path string, theirs *tfjson.SchemaBlock, ours *catalog.Struct)
	compare = func(path string, theirs *tfjson.SchemaBlock, ours *catalog.Struct) {
		for _, f := range ours.Fields {
			at := path + "." + f.Name
			if block := theirs.NestedBlocks[f.Name]; block != nil {
				compare(at, block.Block, f.Struct)
			} else if attribute := theirs.Attributes[f.Name]; attribute != nil {
				if attribute.Computed && !f.Is(catalog.ServerAssigned|catalog.ReadOnly) && !exempt.cover(at) {
					t.Errorf("%s is computed only there", at)
				}
				if nested := attribute.AttributeNestedType; nested != nil {
					compare(at, &tfjson.SchemaBlock{Attributes: nested.Attributes}, f.Struct)
				}
			}
		}
	}
	for _, typed := range catalog.Types {
		if schema := theirs.ResourceSchemas[typed.Name]; schema != nil {
			compare(typed.Name, schema.Block, typed.Body)
		}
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
