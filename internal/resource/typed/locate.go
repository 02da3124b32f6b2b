package typed

import (
	"strconv"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/value"
)

// Locate implements resource.Form.
func (f *Form) Locate(state value.Object, path object.Path) (value.Path, int) {
	return locate(f.root, state, nil, path)
}

func locate(s *catalog.Struct, block value.Object, at value.Path, path object.Path) (value.Path, int) {
	if len(path) == 0 {
		return at, 0
	}
	name, _ := path[0].(string)
	field := fieldFor(s, block, name, path[1:])
	if field == nil {
		return at, 0
	}
	at = at.To(field.Name)
	if field.Encoding != catalog.Nested {
		return locateInCollection(field, block[field.Name], at, path[1:])
	}
	// A wrapper, like a template's metadata in some of the server's paths, takes no step.
	steps, index := 0, 0
	if field.API == name {
		steps++
	}
	if field.Shape != catalog.Single {
		var indexed bool
		if len(path) > steps {
			index, indexed = path[steps].(int)
		}
		if !indexed || field.Shape == catalog.Set || field.Is(catalog.FanOut) {
			return at, steps
		}
		steps++
	}
	elements := elementsOf(block[field.Name])
	if index >= len(elements) {
		return at, min(steps, 1)
	}
	if !isBare(field) {
		at = at.To(index)
	}
	inner, more := locate(field.Struct, value.Block(elements[index]), at, path[steps:])
	return inner, steps + more
}

// fieldFor returns the argument that writes an API field, or the block that holds it.
func fieldFor(s *catalog.Struct, block value.Object, name string, rest object.Path) *catalog.Field {
	var found *catalog.Field
	for i := range s.Fields {
		field := &s.Fields[i]
		wraps := field.API == "" && !field.Is(catalog.Unsent) && field.Struct.ByAPI(name) != nil
		if field.API != name && !wraps {
			continue
		}
		if found == nil || block[found.Name] == nil && block[field.Name] != nil || len(rest) > 0 && value.Block(block[field.Name])[keyText(rest[0])] != nil {
			found = field
		}
	}
	if found == nil && (name == "labels" || name == "annotations") {
		return s.ByAPI("metadata")
	}
	return found
}

func locateInCollection(field *catalog.Field, v any, at value.Path, rest object.Path) (value.Path, int) {
	if len(rest) == 0 {
		return at, 1
	}
	if index, ok := rest[0].(int); ok && field.Shape == catalog.List && index < len(elementsOf(v)) {
		return at.To(index), 2
	}
	if key := keyText(rest[0]); field.Shape == catalog.Map && value.Block(v)[key] != nil {
		return at.To(value.Key(key)), 2
	}
	return at, 1
}

func keyText(step any) string {
	if index, ok := step.(int); ok {
		return strconv.Itoa(index)
	}
	return value.Text(step)
}
