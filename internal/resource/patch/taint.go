package patch

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

var taintEffects = []string{"NoSchedule", "PreferNoSchedule", "NoExecute"}

func nodeTaint() narrow {
	node := catalog.Lookup("v1", "Node")
	return narrow{
		kind: node,
		schema: narrowSchema(node, func() *tfprotov6.SchemaBlock {
			return &tfprotov6.SchemaBlock{
				Description: "Some taints of a node.",
				BlockTypes: []*tfprotov6.SchemaNestedBlock{resource.AtLeastOne(resource.SingleBlock("taint", "A taint to set. The node's others are left alone.",
					resource.Required("key", tftypes.String, "Its key."),
					resource.Required("value", tftypes.String, "Its value, which may be empty."),
					resource.Required("effect", tftypes.String, "`NoSchedule`, `PreferNoSchedule` or `NoExecute`."),
				), 0)},
			}
		}),
		parts:     func(value.Object) []part { return []part{{argument: "taint", path: object.Path{"spec", "taints"}}} },
		check:     checkTaints,
		id:        taintID,
		inherited: configuredTaints,
	}
}

func checkTaints(config value.Object) error {
	problems := []error{distinct(config, "taint", "key", "effect")}
	taints, _ := config["taint"].([]any)
	for i, taint := range taints {
		if effect, known := value.Block(taint)["effect"].(string); known && !slices.Contains(taintEffects, effect) {
			problems = append(problems, resource.Invalid(value.Path{"taint", i, "effect"}, "%q is not an effect. Write one of %q.", effect, taintEffects))
		}
	}
	return errors.Join(problems...)
}

func taintID(state value.Object) any {
	if !value.IsKnown(state["taint"]) {
		return value.Unknown{}
	}
	parts := []string{value.Text(value.Block(state["metadata"])["name"])}
	taints, _ := state["taint"].([]any)
	for _, taint := range taints {
		fields := value.TextMap(taint)
		parts = append(parts, fmt.Sprintf("%s=%s:%s", fields["key"], fields["value"], fields["effect"]))
	}
	return strings.Join(parts, ",")
}

// configuredTaints takes the taints from the id. hashicorp/kubernetes stores all
// that the node has, and only its id tells which of them were configured.
func configuredTaints(state value.Object) value.Object {
	var taints []any
	for _, taint := range strings.Split(value.Text(state["id"]), ",")[1:] {
		key, rest, _ := strings.Cut(taint, "=")
		text, effect, _ := strings.Cut(rest, ":")
		taints = append(taints, value.Object{"key": key, "value": text, "effect": effect})
	}
	state = maps.Clone(state)
	state["taint"] = taints
	return state
}
