package catalog_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"hawser.local/hawser/internal/catalog"
)

// The schema that a provider reports has no defaults, but a plan shows them. So
// this plans each resource with one of every block, and no optional argument.
func TestDefaultsAreTheIncumbents(t *testing.T) {
	workspace, theirs := incumbent(t)
	resources := map[string]any{"terraform_data": map[string]any{"unknown": map[string]any{"input": "x"}}}
	bodies := map[string]*catalog.Struct{}
	for _, typed := range catalog.Types {
		if schema := theirs.ResourceSchemas[typed.Name]; schema != nil && !typed.Body.ByAPI("metadata").Is(catalog.Attribute) {
			resources[typed.Name] = map[string]any{"sparse": everyBlock(withoutFrame(schema.Block))}
			bodies[typed.Name] = wholeBody(typed)
		}
	}
	configuration, err := json.Marshal(map[string]any{"resource": resources})
	if err != nil {
		t.Fatal(err)
	}
	if err := workspace.Write("main.tf.json", string(configuration)); err != nil {
		t.Fatal(err)
	}
	plan, err := workspace.Plan(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for name, body := range bodies {
		planned, _ := plan.Change(name + ".sparse").After.(map[string]any)
		if len(planned) == 0 {
			t.Errorf("nothing is planned for %s", name)
		}
		compareDefaults(t, name, planned, body)
	}
}

// everyBlock gives required arguments an unknown value, which no validation refuses.
func everyBlock(block *tfjson.SchemaBlock) map[string]any {
	body := map[string]any{}
	for name, attribute := range block.Attributes {
		if attribute.Required {
			body[name] = "${jsondecode(terraform_data.unknown.output)}"
		}
	}
	for name, nested := range block.NestedBlocks {
		body[name] = everyBlock(nested.Block)
	}
	return body
}

func compareDefaults(t *testing.T, path string, planned map[string]any, ours *catalog.Struct) {
	t.Helper()
	for name, want := range planned {
		f := byName(ours, name)
		switch blocks, _ := want.([]any); {
		case f == nil:
		case f.Struct != nil && len(blocks) > 0:
			block, _ := blocks[0].(map[string]any)
			compareDefaults(t, path+"."+name, block, f.Struct)
		case f.Struct == nil && f.Shape == catalog.Single:
			if got := cmp.Or(f.Default, f.Former); spelling(got) != spelling(want) {
				t.Errorf("%s.%s: the default is %#v, want %#v", path, name, got, want)
			}
		}
	}
}

// spelling counts no default as a zero one, since state holds the same for both.
func spelling(value any) string {
	switch text := fmt.Sprint(value); value {
	case nil, false, int64(0), float64(0):
		return ""
	default:
		return text
	}
}
