package data

import (
	"cmp"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// genericVersion is the schema version under which hashicorp/kubernetes stored these sources.
const genericVersion = 1

func kindAttributes(more ...*tfprotov6.SchemaAttribute) []*tfprotov6.SchemaAttribute {
	return append(more,
		resource.Required("api_version", tftypes.String, "The API version to read, such as `apps/v1`."),
		resource.Required("kind", tftypes.String, "The kind, such as `Deployment`."),
	)
}

func namespaceAttribute() *tfprotov6.SchemaAttribute {
	return resource.Optional("namespace", tftypes.String, "The namespace, if the kind has them. Defaults to `default`.")
}

func objectSchema(description string, results ...*tfprotov6.SchemaAttribute) *tfprotov6.Schema {
	shown := resource.Computed("object", tftypes.DynamicPseudoType, "The object, spelt as in YAML. A field of its kind that it lacks is null.")
	return awaiting(&tfprotov6.SchemaBlock{
		Description: description,
		Attributes:  kindAttributes(append(results, shown)...),
		BlockTypes:  []*tfprotov6.SchemaNestedBlock{metadataBlock(resource.Required("name", tftypes.String, "The object's name."), namespaceAttribute())},
	}, waitForOne)
}

func anyObject() source {
	return source{
		schema: resource.NewSchema(func() *tfprotov6.Schema {
			schema := objectSchema("Reads one object of any kind. It is an error if there is none.", resource.Sensitive(resource.Computed(
				"secret_data", resource.StringMap, "For a Secret, its values in base64. `object.data` has only their keys, since Terraform would print it.")))
			schema.Version = genericVersion
			return schema
		}),
		read: asking(func(q query, config value.Object) (value.Object, error) {
			live, err := q.whole(config)
			return value.Object{"secret_data": withhold(live), "object": map[string]any(live)}, err
		}),
	}
}

func ephemeralObject() source {
	return source{
		schema: resource.NewSchema(func() *tfprotov6.Schema {
			return objectSchema("Reads one object of any kind, which reaches neither the state nor a plan file. It is an error if there is none.")
		}),
		read: asking(func(q query, config value.Object) (value.Object, error) {
			live, err := q.whole(config)
			return value.Object{"object": map[string]any(live)}, err
		}),
	}
}

func namedOfAnyKind(config value.Object) object.Ref {
	return named(value.Text(config["api_version"]), value.Text(config["kind"]), config)
}

// whole returns the object that a configuration names, with every field of its kind.
func (q query) whole(config value.Object) (object.Object, error) {
	ref := namedOfAnyKind(config)
	live, err := q.one(ref)
	if err != nil {
		return nil, err
	} else if live == nil {
		return nil, q.notFound(ref)
	}
	return live, q.complete(live)
}

func anyObjects() source {
	return source{schema: resource.NewSchema(objectsSchema), check: checkObjects, read: asking(readObjects)}
}

func objectsSchema() *tfprotov6.Schema {
	schema := awaiting(&tfprotov6.SchemaBlock{
		Description: "Lists objects of any kind.",
		Attributes: kindAttributes(
			namespaceAttribute(),
			resource.Optional("all_namespaces", tftypes.Bool, "List the objects of every namespace."),
			resource.Optional("label_selector", tftypes.String, "Labels to match, such as `app=web,tier!=cache`."),
			resource.Optional("field_selector", tftypes.String, "Fields to match, such as `status.phase=Running`."),
			resource.Optional("limit", tftypes.Number, "The most objects to return. By default, all."),
			resource.Computed("objects", tftypes.DynamicPseudoType, "The objects, spelt as in YAML. A field of their kind that one lacks is null."),
			resource.Sensitive(resource.Computed("secret_data", tftypes.Map{ElementType: resource.StringMap},
				"For Secrets, the values of each in base64, by `namespace/name`. `objects` has only their keys, since Terraform would print it.")),
		),
	}, waitForAll)
	schema.Version = genericVersion
	return schema
}

func checkObjects(_ *resource.Call, config value.Object) error {
	var problems []error
	if limit, whole := config["limit"].(int64); config["limit"] != nil && !value.IsUnknown(config["limit"]) && (!whole || limit < 0) {
		problems = append(problems, resource.Invalid(value.Path{"limit"}, "It must be a whole number, 0 or more."))
	}
	if config["all_namespaces"] == true && value.Text(config["namespace"]) != "" {
		problems = append(problems, resource.Invalid(value.Path{"namespace"}, "all_namespaces is set too. Keep only one."))
	}
	return errors.Join(problems...)
}

func readObjects(q query, config value.Object) (value.Object, error) {
	limit, _ := config["limit"].(int64)
	s := selection{limit: int(limit), Selection: engine.Selection{
		APIVersion: value.Text(config["api_version"]), Kind: value.Text(config["kind"]),
		Labels: value.Text(config["label_selector"]), Fields: value.Text(config["field_selector"]),
	}}
	if config["all_namespaces"] != true {
		s.Namespace = cmp.Or(value.Text(config["namespace"]), "default")
	}
	found, err := q.all(s)
	if err != nil {
		return nil, err
	}
	objects, secrets := make([]any, len(found)), value.Object{}
	for i, live := range found {
		if values := withhold(live); values != nil {
			secrets[live.Ref().Namespace+"/"+live.Ref().Name] = values
		}
		objects[i] = map[string]any(live)
	}
	return value.Object{"objects": objects, "secret_data": secrets}, q.complete(found...)
}
