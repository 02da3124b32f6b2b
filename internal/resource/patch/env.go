package patch

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

func env() narrow {
	return narrow{
		schema: narrowSchema(nil, envSchema),
		parts: func(state value.Object) []part {
			list, name := containerOf(state)
			return []part{{argument: "env", path: list.To(0).To("env"), beside: object.Object{}.With(list.To(0).To("name"), name)}}
		},
		check: func(config value.Object) error {
			var problem error
			chosen := []any{config["container"], config["init_container"]}
			if value.IsKnown(chosen) && object.IsEmpty(chosen[0]) == object.IsEmpty(chosen[1]) {
				problem = resource.Invalid(value.Path{"container"}, "Set exactly one of container and init_container.")
			}
			return errors.Join(problem, distinct(config, "env", "name"))
		},
		checkLive: hasContainer,
	}
}

// containerOf returns the list that has the container, and its name.
func containerOf(state value.Object) (list object.Path, name any) {
	if object.IsEmpty(state["container"]) {
		return podTemplate(state).To("spec").To("initContainers"), state["init_container"]
	}
	return podTemplate(state).To("spec").To("containers"), state["container"]
}

func hasContainer(state value.Object, live object.Object) error {
	list, name := containerOf(state)
	containers, _ := list.In(live).([]any)
	names := []string{}
	for _, container := range containers {
		names = append(names, object.NameOf(container))
	}
	if slices.Contains(names, value.Text(name)) {
		return nil
	}
	return fmt.Errorf("it has no container %q in %s, which has %q: name one of those", name, list, names)
}

// distinct refuses two blocks that agree in all of the keys.
func distinct(config value.Object, blocks string, keys ...string) error {
	elements, _ := config[blocks].([]any)
	seen := map[string]bool{}
	for i, element := range elements {
		var identity []any
		for _, key := range keys {
			identity = append(identity, value.Block(element)[key])
		}
		text := fmt.Sprintf("%q", identity)
		if seen[text] && value.IsKnown(identity) && !value.IsUnknown(element) {
			return resource.Invalid(value.Path{blocks, i, keys[0]}, "An earlier %s block sets %q too. Remove one of them.", blocks, identity[0])
		}
		seen[text] = true
	}
	return nil
}

func envSchema() *tfprotov6.SchemaBlock {
	text := func(name, description string) *tfprotov6.SchemaAttribute {
		return resource.Defaulted(name, tftypes.String, description)
	}
	single := func(name, description string, attributes ...*tfprotov6.SchemaAttribute) *tfprotov6.SchemaNestedBlock {
		return resource.Listed(resource.SingleBlock(name, description, attributes...), 1)
	}
	keyOf := func(name, kind string) *tfprotov6.SchemaNestedBlock {
		return single(name, "A key of a "+kind+" in the pod's namespace.",
			text("name", "The "+kind+"'s name."), text("key", "The key."),
			resource.Defaulted("optional", tftypes.Bool, "Start the pod even if the "+kind+" or the key is missing."))
	}
	source := single("value_from", "Where the value comes from, instead of `value`.")
	source.Block.BlockTypes = []*tfprotov6.SchemaNestedBlock{
		keyOf("config_map_key_ref", "config map"),
		keyOf("secret_key_ref", "Secret"),
		single("field_ref", "A field of the pod.",
			text("field_path", "Its path, such as `status.podIP`."), text("api_version", "The version that the path is written for. Defaults to `v1`.")),
		single("resource_field_ref", "A request or limit of a container.",
			resource.Required("resource", tftypes.String, "Which one, such as `limits.memory`."),
			text("container_name", "The container. Defaults to this one."), text("divisor", "The unit of the value. Defaults to `1`.")),
	}
	variable := resource.SingleBlock("env", "A variable to set. The container's others are left alone.",
		resource.Required("name", tftypes.String, "Its name."), text("value", "Its value, in which `$(NAME)` stands for an earlier variable."))
	variable.Block.BlockTypes = []*tfprotov6.SchemaNestedBlock{source}
	return &tfprotov6.SchemaBlock{
		Description: "Some environment variables of a container in a workload that something else made.",
		Attributes: []*tfprotov6.SchemaAttribute{
			text("container", "The name of the container. Set this or `init_container`."),
			text("init_container", "The name of the init container."),
		},
		BlockTypes: []*tfprotov6.SchemaNestedBlock{resource.AtLeastOne(variable, 0)},
	}
}
