package resource

import (
	"errors"
	"maps"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"hawser.local/hawser/internal/value"
)

// TimeoutBlock is the `timeouts` block of a Reader, which has only one operation.
func TimeoutBlock(operation Operation, description string) *tfprotov6.SchemaNestedBlock {
	return SingleBlock("timeouts", "Time limits.", Optional(string(operation), tftypes.String, description))
}

// ValidateResults refuses a value for an attribute that only the provider sets,
// which Terraform lets through. It might be taken for a filter.
func ValidateResults(block *tfprotov6.SchemaBlock, config value.Object, path value.Path) error {
	var problems []error
	for _, attribute := range block.Attributes {
		if !attribute.Optional && !attribute.Required && config[attribute.Name] != nil {
			problems = append(problems, Invalid(path.To(attribute.Name), "It is a result, and cannot be set. Remove it."))
		}
	}
	return errors.Join(problems...)
}

// Ephemeral is a Reader whose results are unknown while its cluster is. Terraform
// opens one during the plan whatever it depends on, and again during the apply.
type Ephemeral struct {
	Reader
}

// Read implements Reader.
func (e Ephemeral) Read(call *Call, config value.Object) (value.Object, error) {
	target, err := call.TryConnect(config)
	switch {
	case err != nil:
		return nil, err
	case target == nil:
		return withUnknownResults(e.Schema().Wire().Block, config), nil
	}
	return e.Reader.Read(call, config)
}

func withUnknownResults(block *tfprotov6.SchemaBlock, config value.Object) value.Object {
	result := maps.Clone(config)
	for _, attribute := range block.Attributes {
		if attribute.Computed && config[attribute.Name] == nil {
			result[attribute.Name] = value.Unknown{}
		}
	}
	for _, nested := range block.BlockTypes {
		switch inner := config[nested.TypeName].(type) {
		case value.Object:
			result[nested.TypeName] = withUnknownResults(nested.Block, inner)
		case []any:
			blocks := make([]any, len(inner))
			for i, element := range inner {
				blocks[i] = withUnknownResults(nested.Block, value.Block(element))
			}
			result[nested.TypeName] = blocks
		}
	}
	return result
}
