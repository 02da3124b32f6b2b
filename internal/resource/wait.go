package resource

import (
	"errors"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/value"
)

// WaitBlock is the block that says what to wait for.
func WaitBlock() *tfprotov6.SchemaNestedBlock {
	block := SingleBlock("wait", "What to wait for. All that it names must hold at once.",
		Optional("rollout", tftypes.Bool, "Wait until the object is ready by its kind's own rule, such as a finished rollout."),
		Optional("fields", StringMap, "Paths, such as `status.phase`, each with a regular expression that its value must match. `*` matches any value."),
	)
	block.Block.BlockTypes = []*tfprotov6.SchemaNestedBlock{Listed(SingleBlock("condition", "A status condition to wait for.",
		Optional("type", tftypes.String, "The condition's type, such as `Ready`."),
		Optional("status", tftypes.String, "Its status. Defaults to `True`."),
	), 0)}
	return block
}

// Goal reads a `wait` block. What is still unknown in it is left out.
func Goal(wait value.Object, path value.Path) (readiness.Goal, error) {
	goal := readiness.Goal{Ready: wait["rollout"] == true}
	var problems []error
	conditions, _ := wait["condition"].([]any)
	for i, element := range conditions {
		condition := value.Block(element)
		if condition != nil && (condition["type"] == nil || condition["type"] == "") {
			problems = append(problems, Invalid(path.To("condition", i), `The condition has no type. Set one, such as type = "Ready".`))
		}
		goal.Conditions = append(goal.Conditions, readiness.Condition{Type: value.Text(condition["type"]), Status: value.Text(condition["status"])})
	}
	patterns := value.TextMap(wait["fields"])
	for _, field := range slices.Sorted(maps.Keys(patterns)) {
		match, err := readiness.NewFieldMatch(field, patterns[field])
		if err != nil {
			problems = append(problems, Invalid(path.To("fields", value.Key(field)), "%s", sentence(err.Error())))
		}
		goal.Fields = append(goal.Fields, match)
	}
	return goal, errors.Join(problems...)
}
