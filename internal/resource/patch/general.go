package patch

import (
	"maps"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/resource/manifest"
	"hawser.local/hawser/internal/value"
)

// general is the form of kubernetes_patch. Its `manifest` is read, and shows
// drift, as that of kubernetes_manifest does.
type general struct{}

var generalSchema = resource.NewSchema(func() *tfprotov6.Schema {
	return &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{
		Description: "Some fields of an object that something else made. Destroying it puts back the values that it overwrote, and removes those that it added.",
		Attributes: []*tfprotov6.SchemaAttribute{
			resource.Required("manifest", tftypes.DynamicPseudoType, "The target's `apiVersion`, `kind`, name and namespace, with only the fields to set."),
			resource.Optional(managerArgument, tftypes.String, "The field manager to write as. By default the patch has one of its own."),
			resource.ClusterAttribute(),
			undoAttribute(),
		},
		BlockTypes: []*tfprotov6.SchemaNestedBlock{resource.WaitBlock(), resource.TimeoutsBlock()},
	}}
})

func (general) Schema() *resource.Schema { return generalSchema }

func (general) validate(config value.Object) error {
	path := value.Path{"manifest"}
	written := object.Object(value.Block(value.Plain(config["manifest"])))
	switch {
	case written.Get("metadata", "generateName") != nil:
		return resource.Invalid(path, "It has metadata.generateName, but a patch never creates its target. Give the target's name.")
	case written["status"] != nil:
		return resource.Invalid(path, "It sets status, which only the object's controller writes. Remove it.")
	}
	return manifest.Validate(value.Plain(config["manifest"]), path)
}

func (general) draft(config, _ value.Object) value.Object { return maps.Clone(config) }

func (general) declared(state value.Object) object.Object {
	declared, _ := manifest.Form{}.Object(state) // A manifest's reading cannot fail.
	return declared
}

func (general) show(state value.Object, declared object.Object, drift []engine.Difference, live object.Object) value.Object {
	state = maps.Clone(state)
	state["manifest"] = manifest.Form{}.Refresh(state, declared, drift, live)["manifest"]
	return state
}

func (general) fits(value.Object, object.Object) error { return nil }

func (general) options(state value.Object) engine.Patch {
	return engine.Patch{Manager: value.Text(state[managerArgument]), Force: true}
}

func (general) inherit(state value.Object) value.Object { return state }

func (general) outlivesTarget() bool { return false }
