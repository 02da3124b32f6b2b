package typed

import (
	"maps"
	"slices"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// expander turns HCL blocks into the API's fields.
type expander struct {
	// validating is set to have everything in a configuration checked.
	validating *resource.Call
	problems   []error
}

// expanded returns the API's fields for a block that has been validated.
func expanded(s *catalog.Struct, block any) map[string]any {
	var e expander
	return e.block(s, value.Block(block), nil)
}

func (e *expander) block(s *catalog.Struct, block value.Object, path value.Path) object.Object {
	fields := make(object.Object, len(block))
	for i := range s.Fields {
		field := &s.Fields[i]
		if v := block[field.Name]; v != nil && !field.Is(catalog.ReadOnly|catalog.Unsent) && (e.validating != nil || !field.Is(catalog.WriteOnly)) {
			e.put(fields, field, v, path)
		}
	}
	for i := range s.Fields {
		field := &s.Fields[i]
		if field.OnlyWhen != nil && !holds(field.OnlyWhen, s, fields) {
			delete(fields, field.API)
		}
		if short := field.Shorthand; short != nil && fields[short.For] == nil {
			e.putShorthand(fields, short, block[field.Name])
		}
	}
	return fields
}

// holds reports whether a condition holds among the API's fields, or may yet.
func holds(condition *catalog.Condition, s *catalog.Struct, fields map[string]any) bool {
	v := fields[condition.Sibling]
	if v == nil {
		v = s.ByAPI(condition.Sibling).Implied
	}
	return v == condition.Value || value.IsUnknown(v)
}

func (e *expander) putShorthand(fields object.Object, short *catalog.Shorthand, v any) {
	if number, ok := v.(int64); ok && number != 0 {
		full, err := short.Expand(number)
		fields[short.For], e.problems = full, append(e.problems, err)
	} else if v == (value.Unknown{}) {
		fields[short.For] = v
	}
}

func (e *expander) put(fields object.Object, field *catalog.Field, v any, parent value.Path) {
	path := parent.To(field.Name)
	switch sent := e.value(field, v, path); {
	case sent == nil:
	case field.API == "":
		// A wrapper's fields are its parent's. If they are unknown, any may change.
		inner, known := sent.(map[string]any)
		maps.Copy(fields, inner)
		if !known {
			fields[field.Struct.Fields[0].API] = sent
		}
	case fields[field.API] != nil:
		fields[field.API] = e.join(fields[field.API], sent, path)
	default:
		fields[field.API] = sent
	}
}

// join merges two map arguments that write one field, as a Secret's data and binary_data do.
func (e *expander) join(first, second any, path value.Path) any {
	joined, known := first.(map[string]any)
	more, alsoKnown := second.(map[string]any)
	if !known || !alsoKnown {
		return value.Unknown{}
	}
	for _, key := range slices.Sorted(maps.Keys(more)) {
		if joined[key] != nil && e.validating != nil {
			e.problems = append(e.problems, resource.Invalid(path.To(value.Key(key)), "Another argument sets this key too. Keep only one."))
		}
		joined[key] = more[key]
	}
	return joined
}

func (e *expander) value(field *catalog.Field, v any, path value.Path) any {
	if unknown, ok := v.(value.Unknown); ok && unknown.Assigned {
		return nil
	} else if ok || v == nil {
		return v
	}
	if field.Encoding == catalog.Nested {
		return e.nested(field, v, path)
	}
	if object.IsEmpty(v) && (field.Shape != catalog.Single || field.Is(catalog.ZeroIsUnset) || v == "" && !isText(field)) {
		return nil
	}
	switch v := v.(type) {
	case []any:
		items := make([]any, 0, len(v))
		for i, item := range v {
			if item != nil {
				items = append(items, e.scalar(field, item, path, i))
			}
		}
		return items
	case value.Object:
		entries := make(map[string]any, len(v))
		for key, entry := range v {
			if entry != nil {
				entries[key] = e.scalar(field, entry, path, value.Key(key))
			}
		}
		return entries
	}
	return e.scalar(field, v, path)
}

func isText(field *catalog.Field) bool {
	return field.Encoding == catalog.Text || field.Encoding == catalog.PlainBytes || field.Encoding == catalog.Base64
}

func (e *expander) scalar(field *catalog.Field, v any, path value.Path, step ...any) any {
	if value.IsUnknown(v) {
		return v
	}
	sent, err := toAPI(field, v)
	if err != nil {
		if field.Shape != catalog.Set {
			path = path.To(step...)
		}
		e.problems = append(e.problems, resource.Invalid(path, "The value %s.", err))
	}
	return sent
}

func (e *expander) nested(field *catalog.Field, v any, path value.Path) any {
	var items []any
	for i, element := range elementsOf(v) {
		at := path.To(i)
		if isBare(field) {
			at = path
		}
		switch block, known := element.(value.Object); {
		case element == nil:
		case !known:
			items = append(items, element)
		case field.Is(catalog.FanOut):
			items = append(items, e.fanOut(field.Struct, block, at)...)
		default:
			items = append(items, map[string]any(e.block(field.Struct, block, at)))
		}
	}
	switch {
	case len(items) == 0:
		return nil
	case field.Shape != catalog.Single:
		return items
	case len(items) > 1 && e.validating != nil:
		e.validating.Warnings = append(e.validating.Warnings, &resource.Problem{
			Summary: "Only the first " + field.Name + " block is used",
			Detail:  "Kubernetes takes one " + field.API + " here. Merge the blocks, or remove the others.",
			Path:    path.To(1),
		})
	}
	return items[0]
}

// fanOut gives each inner block an element of its own.
func (e *expander) fanOut(s *catalog.Struct, block value.Object, path value.Path) []any {
	var items []any
	for i := range s.Fields {
		field := &s.Fields[i]
		if value.IsUnknown(block[field.Name]) {
			items = append(items, value.Unknown{})
		}
		for j, inner := range elementsOf(block[field.Name]) {
			items = append(items, map[string]any{field.API: map[string]any(e.block(field.Struct, value.Block(inner), path.To(field.Name, j)))})
		}
	}
	return items
}
