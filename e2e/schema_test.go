package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"hawser.local/hawser/internal/testcluster/tfcli"
)

// schemaDifferences are all the ways in which our schema is not a superset of
// hashicorp/kubernetes's. Each pattern matches whole findings, and must match one.
var schemaDifferences = []struct{ pattern, reason string }{
	{`resource kubernetes_ingress: missing`, "No server has its API."},
	{`(resource|data) \w+\.id: cannot be set`, "Their SDK declares it optional, and then refuses a value."},
	{`resource kubernetes_validating_admission_policy_v1\.metadata\.(uid|generation|resource_version): cannot be set`, "The server sets them, as on every other type."},
	{`(resource kubernetes_manifest|data kubernetes_resources?)\.objects?: cannot be set`, "A result. A configured one was overwritten."},
	{`ephemeral \w+\.(token|expiration_timestamp|certificate): cannot be set`, "Results too."},
	{`provider\.(exec|experiments): at most 1`, "Their schema states no limit, but only one block can take effect."},
	{`(provider\.[a-z_.]+|resource kubernetes_secret_v1_data\.data): newly sensitive`, "They hold credentials."},
	{`resource kubernetes_manifest\.object: type .*`, "Its parts have fixed names, so that those that may hold secrets can be sensitive."},
	{
		`data kubernetes_(persistent_volume\w*\.spec|endpoints_v1\.subset|storage_class\w*\.allowed_topologies): block became an attribute`,
		"It has the same type and takes block syntax, and is unknown rather than empty in a plan that puts the read off.",
	},
}

func (w *workspace) schemaOf(provider tfcli.Provider) *tfjson.ProviderSchema {
	w.t.Helper()
	must(w.t, w.Use(provider))
	var schemas tfjson.ProviderSchemas
	must(w.t, json.Unmarshal([]byte(try(w.Run(w.t.Context(), "providers", "schema", "-json")).or(w.t).Stdout), &schemas))
	return schemas.Schemas[provider.Source]
}

func TestSchemaHoldsTheIncumbents(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.needsCLI("1.12", "1.11")
		theirs, ours := w.schemaOf(incumbent(t)), w.schemaOf(hawser(t))
		expectEqual(t, "their resources, data sources, ephemeral resources and functions",
			[]int{len(theirs.ResourceSchemas), len(theirs.DataSourceSchemas), len(theirs.EphemeralResourceSchemas), len(theirs.Functions)}, []int{81, 27, 2, 3})

		var found schemaFindings
		found.block("provider", theirs.ConfigSchema.Block, ours.ConfigSchema.Block)
		found.types("resource", theirs.ResourceSchemas, ours.ResourceSchemas)
		found.types("data", theirs.DataSourceSchemas, ours.DataSourceSchemas)
		found.types("ephemeral", theirs.EphemeralResourceSchemas, ours.EphemeralResourceSchemas)
		found.functions(theirs.Functions, ours.Functions)
		// OpenTofu reports no identities.
		if w.hasCLI("1.12", "") {
			expectEqual(t, "their identities", len(theirs.ResourceIdentitySchemas), 41)
			found.identities(theirs.ResourceIdentitySchemas, ours.ResourceIdentitySchemas)
		}
		for _, difference := range schemaDifferences {
			before := len(found)
			if found = slices.DeleteFunc(found, regexp.MustCompile("^(?:"+difference.pattern+")$").MatchString); len(found) == before {
				t.Errorf("no longer a difference: %s (%s)", difference.pattern, difference.reason)
			}
		}
		for _, finding := range slices.Sorted(slices.Values(found)) {
			t.Error(finding)
		}
	})
}

// schemaFindings are the places where a configuration or a state for their schema may not fit ours.
type schemaFindings []string

func (f *schemaFindings) note(holds bool, path, format string, args ...any) bool {
	if holds {
		*f = append(*f, path+": "+fmt.Sprintf(format, args...))
	}
	return holds
}

func (f *schemaFindings) types(family string, theirs, ours map[string]*tfjson.Schema) {
	for name, schema := range theirs {
		if path := family + " " + name; !f.note(ours[name] == nil, path, "missing") {
			f.note(ours[name].Version != schema.Version, path, "version %d, not %d", ours[name].Version, schema.Version)
			f.block(path, schema.Block, ours[name].Block)
		}
	}
}

func (f *schemaFindings) block(path string, theirs, ours *tfjson.SchemaBlock) {
	f.attributes(path, theirs.Attributes, ours.Attributes)
	for name, their := range theirs.NestedBlocks {
		at, our := path+"."+name, ours.NestedBlocks[name]
		if attribute := ours.Attributes[name]; f.note(attribute != nil, at, "block became an attribute") {
			f.note(!attribute.Optional, at, "cannot be set")
			f.fits(at, typeOfBlocks(their), attribute.AttributeType)
		} else if !f.note(our == nil, at, "missing") {
			f.note(our.NestingMode != their.NestingMode, at, "nests as a %s, not a %s", our.NestingMode, their.NestingMode)
			f.note(our.MaxItems != 0 && (their.MaxItems == 0 || our.MaxItems < their.MaxItems), at, "at most %d", our.MaxItems)
			f.block(at, their.Block, our.Block)
		}
	}
	for name, our := range ours.NestedBlocks {
		their := theirs.NestedBlocks[name]
		f.note(our.MinItems > 0 && (their == nil || their.MinItems < our.MinItems), path+"."+name, "newly required")
	}
}

func (f *schemaFindings) attributes(path string, theirs, ours map[string]*tfjson.SchemaAttribute) {
	for name, their := range theirs {
		at, our := path+"."+name, ours[name]
		if f.note(our == nil, at, "missing") {
			continue
		}
		f.note((their.Optional || their.Required) && !our.Optional && !our.Required, at, "cannot be set")
		f.note(their.Sensitive && !our.Sensitive, at, "no longer sensitive")
		f.note(!their.Sensitive && our.Sensitive && !our.WriteOnly, at, "newly sensitive")
		f.note(their.WriteOnly != our.WriteOnly, at, "differs in being write-only")
		switch a, b := their.AttributeNestedType, our.AttributeNestedType; {
		case a == nil && b == nil:
			f.fits(at, their.AttributeType, our.AttributeType)
		case !f.note(a == nil || b == nil || a.NestingMode != b.NestingMode, at, "type nests differently"):
			f.attributes(at, a.Attributes, b.Attributes)
		}
	}
	for name, our := range ours {
		f.note(our.Required && (theirs[name] == nil || !theirs[name].Required), path+"."+name, "newly required")
	}
}

// fits lets our objects have more attributes.
func (f *schemaFindings) fits(path string, theirs, ours cty.Type) {
	switch {
	case theirs.IsObjectType() && ours.IsObjectType():
		for name, their := range theirs.AttributeTypes() {
			if !f.note(!ours.HasAttribute(name), path+"."+name, "missing") {
				f.fits(path+"."+name, their, ours.AttributeType(name))
			}
		}
	case theirs.IsListType() && ours.IsListType(), theirs.IsSetType() && ours.IsSetType():
		f.fits(path, theirs.ElementType(), ours.ElementType())
	default:
		f.note(!theirs.Equals(ours), path, "type %s, not %s", ours.FriendlyName(), theirs.FriendlyName())
	}
}

func typeOfBlocks(nested *tfjson.SchemaBlockType) cty.Type {
	attributes := map[string]cty.Type{}
	for name, attribute := range nested.Block.Attributes {
		attributes[name] = attribute.AttributeType
	}
	for name, inner := range nested.Block.NestedBlocks {
		attributes[name] = typeOfBlocks(inner)
	}
	if nested.NestingMode == tfjson.SchemaNestingModeSet {
		return cty.Set(cty.Object(attributes))
	}
	return cty.List(cty.Object(attributes))
}

func (f *schemaFindings) functions(theirs, ours map[string]*tfjson.FunctionSignature) {
	for name, their := range theirs {
		if path, our := "function "+name, ours[name]; !f.note(our == nil, path, "missing") {
			f.fits(path, their.ReturnType, our.ReturnType)
			f.note(!slices.EqualFunc(their.Parameters, our.Parameters, func(a, b *tfjson.FunctionParameter) bool {
				return a.Name == b.Name && a.Type.Equals(b.Type) && a.IsNullable == b.IsNullable
			}), path, "other parameters")
		}
	}
}

func (f *schemaFindings) identities(theirs, ours map[string]*tfjson.IdentitySchema) {
	for name, their := range theirs {
		path, our := "identity "+name, ours[name]
		if f.note(our == nil, path, "missing") {
			continue
		}
		f.note(our.Version != their.Version, path, "version %d, not %d", our.Version, their.Version)
		both := maps.Clone(our.Attributes)
		maps.Copy(both, their.Attributes)
		for key := range both {
			if a, b := their.Attributes[key], our.Attributes[key]; !f.note(b == nil, path+"."+key, "missing") {
				f.note(b.RequiredForImport && (a == nil || !a.RequiredForImport), path+"."+key, "newly required")
				f.note(a != nil && !a.IdentityType.Equals(b.IdentityType), path+"."+key, "another type")
			}
		}
	}
}
