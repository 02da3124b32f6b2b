package manifest

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"hawser.local/hawser/internal/resource"
)

var schema = resource.NewSchema(func() *tfprotov6.Schema {
	hidden := resource.Sensitive(resource.Optional(hiddenArgument, tftypes.DynamicPseudoType,
		"Fields to merge over `manifest` that never reach the state or a plan file. They are sent on create, and when `manifest_wo_revision` changes."))
	hidden.WriteOnly = true
	waitFor := resource.Optional("wait_for", tftypes.Object{AttributeTypes: map[string]tftypes.Type{"fields": resource.StringMap}}, "Use the `wait` block instead.")
	waitFor.Deprecated = true

	return &tfprotov6.Schema{Version: 1, Block: &tfprotov6.SchemaBlock{
		Description: "Any Kubernetes object, written as it would be in YAML. It needs neither the cluster nor the kind's CRD to plan.",
		Attributes: []*tfprotov6.SchemaAttribute{
			resource.Required("manifest", tftypes.DynamicPseudoType, "The object, with `apiVersion`, `kind` and `metadata`."),
			hidden,
			resource.Optional(hiddenArgument+"_revision", tftypes.Number, "Change this to send `manifest_wo` again."),
			objectAttribute(),
			resource.Optional("computed_fields", resource.StringList,
				"Paths, such as `spec.replicas`, whose changes in the cluster are not drift. What the server, admission or controllers add never needs listing."),
			waitFor,
			resource.ClusterAttribute(),
			resource.DefaultsAttribute(),
		},
		BlockTypes: []*tfprotov6.SchemaNestedBlock{
			resource.Listed(resource.WaitBlock(), 1),
			resource.Listed(resource.SingleBlock("field_manager", "How the object's fields are owned.",
				resource.Optional("name", tftypes.String, "The field manager's name. Defaults to `Terraform`."),
				resource.Optional("force_conflicts", tftypes.Bool, "Take back a declared field that a controller has changed."),
			), 1),
			resource.Listed(resource.TimeoutsBlock(), 1),
			resource.DeletionBlock(),
		},
	}}
})

// objectAttribute has fixed names because a provider cannot see which values
// are sensitive: the parts that may repeat one are marked as a whole.
func objectAttribute() *tfprotov6.SchemaAttribute {
	text := func(name string) *tfprotov6.SchemaAttribute { return resource.Computed(name, tftypes.String, "") }
	return resource.Nested(resource.Computed("object", nil, "The object as the cluster has it. Read its other top-level fields, and a CRD's schemas, from `manifest`."),
		text("apiVersion"), text("kind"),
		resource.Nested(resource.Computed("metadata", nil, ""),
			text("name"), text("namespace"), text("generateName"), text("uid"), text("resourceVersion"), text("creationTimestamp"),
			resource.Computed("generation", tftypes.Number, ""),
			resource.Computed("finalizers", resource.StringList, ""),
			resource.Computed("labels", resource.StringMap, ""),
			resource.Sensitive(resource.Computed("annotations", resource.StringMap, "")),
		),
		resource.Sensitive(resource.Computed("spec", tftypes.DynamicPseudoType, "Under Terraform 1.9 this is JSON text, for `jsondecode`.")),
		resource.Sensitive(resource.Computed("data", tftypes.DynamicPseudoType, "")),
		resource.Computed("status", tftypes.DynamicPseudoType, ""),
	)
}
