package manifest

import (
	"errors"
	"strings"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// Validate checks that a value is one object that names itself. What is unknown passes.
func Validate(v any, path value.Path) error {
	written, isObject := v.(value.Object)
	switch _, isText := v.(string); {
	case value.IsUnknown(v):
		return nil
	case isText:
		return resource.Invalid(path, "It must be an object, not a string. Decode YAML first, with provider::kubernetes::manifest_decode or yamldecode.")
	case !isObject:
		return resource.Invalid(path, "It must be one object, with apiVersion, kind and metadata. For several, use for_each.")
	}
	o := object.Object(written)
	problems := []error{needsText(o, path, "apiVersion"), needsText(o, path, "kind")}
	if ref := o.Ref(); strings.HasSuffix(ref.Kind, "List") && o["items"] != nil {
		return resource.Invalid(path, "It is a %s, which holds several objects. Give each its own resource, with for_each over items.", ref.Kind)
	}
	if !value.IsUnknown(o["metadata"]) {
		if o.Get("metadata", "generateName") == nil {
			problems = append(problems, needsText(o, path, "metadata", "name"))
		}
		if kind := catalog.Lookup(o.Text("apiVersion"), o.Text("kind")); kind != nil && kind.Namespaced {
			problems = append(problems, needsText(o, path, "metadata", "namespace"))
		}
	}
	return errors.Join(problems...)
}

func needsText(o object.Object, path value.Path, names ...string) error {
	v := o.Get(names...)
	if value.IsUnknown(v) || value.Text(v) != "" {
		return nil
	}
	field := strings.Join(names, ".")
	if v == nil || v == "" {
		return resource.Invalid(path, "It has no %s. Add one.", field)
	}
	return resource.Invalid(path, "Its %s must be a string. Put it in quotes.", field)
}
