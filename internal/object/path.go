package object

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Path leads to a value in an object. A step is a string or an int.
type Path []any

// RefPaths are the fields that spell an object's Ref.
var RefPaths = []Path{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"}}

// To returns the path with one more step.
func (p Path) To(step any) Path { return append(slices.Clip(p), step) }

// String spells the path as the API server does: spec.containers[0].image.
func (p Path) String() string {
	var text strings.Builder
	for _, step := range p {
		if index, ok := step.(int); ok {
			fmt.Fprintf(&text, "[%d]", index)
		} else {
			fmt.Fprintf(&text, ".%s", step)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// Fields spells the path without its indexes, which shift as lists change.
func (p Path) Fields() string {
	names := make([]string, 0, len(p))
	for _, step := range p {
		if name, ok := step.(string); ok {
			names = append(names, name)
		}
	}
	return strings.Join(names, ".")
}

// HasPrefix reports whether p is prefix or lies below it.
func (p Path) HasPrefix(prefix Path) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

// Within reports whether the dotted path is outer or lies below it.
func Within(fields, outer string) bool {
	rest, found := strings.CutPrefix(fields, outer)
	return found && (rest == "" || rest[0] == '.')
}

// In returns the value at the path, or nil.
func (p Path) In(root map[string]any) any {
	var at any = root
	for _, step := range p {
		switch step := step.(type) {
		case string:
			fields, _ := at.(map[string]any)
			at = fields[step]
		case int:
			list, _ := at.([]any)
			if step >= len(list) {
				return nil
			}
			at = list[step]
		}
	}
	return at
}

// With returns a copy of o that has v at the path, and shares the rest with o.
// A nil v removes the field or element; an index past a list's end appends.
func (o Object) With(path Path, v any) Object {
	fields, _ := with(map[string]any(o), path, v).(map[string]any)
	return fields
}

func with(at any, path Path, v any) any {
	if len(path) == 0 {
		return v
	}
	if at == nil && v == nil {
		return nil
	}
	if index, ok := path[0].(int); ok {
		list, _ := at.([]any)
		list = slices.Clone(list)
		if index >= len(list) {
			index, list = len(list), append(list, nil)
		}
		if list[index] = with(list[index], path[1:], v); list[index] == nil {
			return slices.Delete(list, index, index+1)
		}
		return list
	}
	name, _ := path[0].(string)
	old, _ := at.(map[string]any)
	fields := make(map[string]any, len(old)+1)
	maps.Copy(fields, old)
	if fields[name] = with(old[name], path[1:], v); fields[name] == nil {
		delete(fields, name)
	}
	return fields
}

// Overlay returns o with the fields of top merged over it. Maps merge by key,
// lists of named objects by name, and anything else is replaced.
func (o Object) Overlay(top Object) Object {
	if len(top) == 0 {
		return o
	}
	fields, _ := overlay(map[string]any(o), map[string]any(top)).(map[string]any)
	return fields
}

func overlay(base, top any) any {
	switch top := top.(type) {
	case map[string]any:
		under, _ := base.(map[string]any)
		merged := make(map[string]any, len(under)+len(top))
		maps.Copy(merged, under)
		for name, v := range top {
			merged[name] = overlay(under[name], v)
		}
		return merged
	case []any:
		under, _ := base.([]any)
		if len(top) == 0 || slices.ContainsFunc(top, func(item any) bool { return NameOf(item) == "" }) {
			return top
		}
		merged := slices.Clone(under)
		for _, item := range top {
			if i := slices.IndexFunc(under, func(other any) bool { return NameOf(other) == NameOf(item) }); i >= 0 {
				merged[i] = overlay(merged[i], item)
			} else {
				merged = append(merged, item)
			}
		}
		return merged
	}
	return top
}

// NameOf returns the name of a list's element, or "" if it has none.
func NameOf(item any) string {
	fields, _ := item.(map[string]any)
	name, _ := fields["name"].(string)
	return name
}

// IsEmpty reports whether v is absent, a zero or an empty collection.
func IsEmpty(v any) bool {
	switch v := v.(type) {
	case map[string]any:
		return len(v) == 0
	case []any:
		return len(v) == 0
	}
	return v == nil || v == "" || v == false || v == int64(0) || v == float64(0)
}
