package engine

import (
	"encoding/json"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
)

// WithoutDefaults returns a canonical object without the values that the
// server would fill in by itself.
func WithoutDefaults(o object.Object) object.Object {
	fields, _ := trim(map[string]any(o), &catalog.Field{Struct: bodyOf(o.Ref())}, false).(map[string]any)
	return fields
}

// SaysNothing reports whether a field's value means the same as leaving it out.
func SaysNothing(v any, field *catalog.Field) bool { return trim(v, field, true) == nil }

// trim drops defaults. With empties it also drops every struct that is then
// empty, which suits a comparison but would lose the meaning of `emptyDir: {}`.
func trim(v any, field *catalog.Field, empties bool) any {
	if field == nil {
		return v
	}
	if field.ImpliedJSON != "" {
		if text, err := json.Marshal(v); err == nil && string(text) == field.ImpliedJSON {
			return nil
		}
	}
	switch v := v.(type) {
	case []any:
		if len(v) == 0 {
			return nil
		}
		if field.Struct == nil {
			return v
		}
		items := make([]any, len(v))
		for i, item := range v {
			if items[i] = trim(item, field, empties); items[i] == nil {
				items[i] = map[string]any{}
			}
		}
		return items
	case map[string]any:
		return trimFields(v, field, empties)
	}
	zeroIsUnset := field.Is(catalog.ZeroIsUnset) && !field.Is(catalog.DashIsEmpty) &&
		(v == "" || field.Encoding == catalog.Integer || field.Encoding == catalog.Boolean)
	if equal(v, field.Implied) || zeroIsUnset && object.IsEmpty(v) {
		return nil
	}
	return v
}

func trimFields(fields map[string]any, field *catalog.Field, empties bool) any {
	kept := make(map[string]any, len(fields))
	for name, inner := range fields {
		if inner = trim(inner, field.Struct.ByAPI(name), empties); inner != nil {
			kept[name] = inner
		}
	}
	if len(kept) == 0 && (empties || field.Shape == catalog.Map || field.Is(catalog.ServerFilled)) {
		return nil
	}
	return kept
}
