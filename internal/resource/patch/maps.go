package patch

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// oneMap is the form whose one argument has some entries of the map at path.
func oneMap(kind *catalog.Kind, description string, argument *tfprotov6.SchemaAttribute, path ...any) narrow {
	return narrow{
		kind: kind,
		schema: narrowSchema(kind, func() *tfprotov6.SchemaBlock {
			return &tfprotov6.SchemaBlock{Description: description, Attributes: []*tfprotov6.SchemaAttribute{argument}}
		}),
		parts: func(value.Object) []part { return []part{{argument: argument.Name, path: path}} },
	}
}

func labels() narrow {
	return oneMap(nil, "Some labels of an object that something else made.",
		resource.Required("labels", resource.StringMap, "The labels to set. The object's others are left alone."), "metadata", "labels")
}

func configMapData() narrow {
	return oneMap(catalog.Lookup("v1", "ConfigMap"), "Some keys of a config map that something else made.",
		resource.Required("data", resource.StringMap, "The keys to set. The config map's others are left alone."), "data")
}

func secretData() narrow {
	return oneMap(catalog.Lookup("v1", "Secret"), "Some keys of a Secret that something else made.",
		resource.Sensitive(resource.Required("data", resource.StringMap, "The keys to set, in plain text. The Secret's others are left alone.")), "stringData")
}

func annotations() narrow {
	return narrow{
		schema: narrowSchema(nil, func() *tfprotov6.SchemaBlock {
			return &tfprotov6.SchemaBlock{
				Description: "Some annotations of an object that something else made, or of its pod template.",
				Attributes: []*tfprotov6.SchemaAttribute{
					resource.Defaulted("annotations", resource.StringMap, "The annotations to set on the object. Its others are left alone."),
					resource.Defaulted("template_annotations", resource.StringMap, "The annotations to set on its pod template. A change restarts the pods."),
				},
			}
		}),
		parts: func(state value.Object) []part {
			return []part{
				{argument: "annotations", path: object.Path{"metadata", "annotations"}},
				{argument: "template_annotations", path: podTemplate(state).To("metadata").To("annotations")},
			}
		},
		check: func(config value.Object) error {
			if config["annotations"] == nil && config["template_annotations"] == nil {
				return resource.Invalid(value.Path{"annotations"}, "Set annotations, template_annotations or both.")
			}
			return nil
		},
	}
}

func podTemplate(state value.Object) object.Path {
	var path object.Path
	for _, name := range catalog.PodTemplatePath(value.Text(state["kind"])) {
		path = append(path, name)
	}
	return path
}
