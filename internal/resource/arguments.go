package resource

import (
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/value"
)

// Optional returns an optional argument.
func Optional(name string, t tftypes.Type, description string) *tfprotov6.SchemaAttribute {
	return &tfprotov6.SchemaAttribute{Name: name, Type: t, Optional: true, Description: description}
}

// Required returns a required argument.
func Required(name string, t tftypes.Type, description string) *tfprotov6.SchemaAttribute {
	return &tfprotov6.SchemaAttribute{Name: name, Type: t, Required: true, Description: description}
}

// Computed returns an attribute that only the provider sets.
func Computed(name string, t tftypes.Type, description string) *tfprotov6.SchemaAttribute {
	return &tfprotov6.SchemaAttribute{Name: name, Type: t, Computed: true, Description: description}
}

// Defaulted returns an optional argument that the provider may fill in.
func Defaulted(name string, t tftypes.Type, description string) *tfprotov6.SchemaAttribute {
	return &tfprotov6.SchemaAttribute{Name: name, Type: t, Optional: true, Computed: true, Description: description}
}

// Sensitive hides an attribute in plans.
func Sensitive(attribute *tfprotov6.SchemaAttribute) *tfprotov6.SchemaAttribute {
	attribute.Sensitive = true
	return attribute
}

// Nested gives an attribute the shape of an object with the given attributes.
func Nested(attribute *tfprotov6.SchemaAttribute, attributes ...*tfprotov6.SchemaAttribute) *tfprotov6.SchemaAttribute {
	attribute.NestedType = &tfprotov6.SchemaObject{Nesting: tfprotov6.SchemaObjectNestingModeSingle, Attributes: attributes}
	return attribute
}

// SingleBlock returns a block whose value is an object, or null.
func SingleBlock(name, description string, attributes ...*tfprotov6.SchemaAttribute) *tfprotov6.SchemaNestedBlock {
	return &tfprotov6.SchemaNestedBlock{
		TypeName: name, Nesting: tfprotov6.SchemaNestedBlockNestingModeSingle,
		Block: &tfprotov6.SchemaBlock{Description: description, Attributes: attributes},
	}
}

// Listed turns a single block into a list of at most limit blocks; 0 is no limit.
func Listed(block *tfprotov6.SchemaNestedBlock, limit int64) *tfprotov6.SchemaNestedBlock {
	block.Nesting, block.MaxItems = tfprotov6.SchemaNestedBlockNestingModeList, limit
	return block
}

// AtLeastOne is Listed for a block that must be there.
func AtLeastOne(block *tfprotov6.SchemaNestedBlock, limit int64) *tfprotov6.SchemaNestedBlock {
	block.MinItems = 1
	return Listed(block, limit)
}

// The types that many arguments have.
var (
	StringList = tftypes.List{ElementType: tftypes.String}
	StringMap  = tftypes.Map{ElementType: tftypes.String}
)

// ClusterAttribute is the argument that picks one of the provider's connections.
func ClusterAttribute() *tfprotov6.SchemaAttribute {
	return Optional(ClusterArgument, tftypes.String,
		"The cluster to use: an entry of the provider's `clusters`, or else a context of its kubeconfig. By default, the provider's own connection.")
}

var propagations = []string{"Background", "Foreground", "Orphan"}

// DeletionBlock is the block that says what a destroy does.
func DeletionBlock() *tfprotov6.SchemaNestedBlock {
	return SingleBlock("deletion", "What destroying the resource does. Apply a change to this block before the destroy that needs it.",
		Optional("propagation", tftypes.String, "What happens to dependents, such as pods: `Background`, `Foreground` or `Orphan`."),
		Optional("keep", tftypes.Bool, "Leave the object in the cluster, and only forget it."),
		Optional("remove_finalizers", tftypes.Bool, "Strip the object's finalizers. Whatever they were to clean up is left behind."),
	)
}

// Deletion returns what the `deletion` block asks for, and whether to delete at all.
func Deletion(state value.Object) (deletion engine.Deletion, keep bool) {
	block := value.Block(state["deletion"])
	return engine.Deletion{
		Propagation:      value.Text(block["propagation"]),
		RemoveFinalizers: block["remove_finalizers"] == true,
	}, block["keep"] == true
}

// ValidateShared checks the `timeouts` and `deletion` blocks.
func ValidateShared(config value.Object) error {
	problems := []error{validateTimeouts(config)}
	if deletion, _ := Deletion(config); deletion.Propagation != "" && !slices.Contains(propagations, deletion.Propagation) {
		problems = append(problems, Invalid(value.Path{"deletion", "propagation"}, "%q is not a policy. Write one of %q.", deletion.Propagation, propagations))
	}
	return errors.Join(problems...)
}
