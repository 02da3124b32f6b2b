package typed

import (
	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/value"
)

// Shorten implements resource.Form.
func (f *Form) Shorten(state value.Object, doubtful bool) value.Object {
	short := rework(f.root, state, nil, func(s *catalog.Struct, field *catalog.Field, block value.Object, _ map[string]any) any {
		v := block[field.Name]
		var d drafter
		switch {
		case v == nil || field.Is(catalog.ReadOnly):
			return nil
		case field.Is(catalog.Required) || field.Encoding == catalog.Nested || field.API == "name" || field.API == "namespace":
			return v
		case d.meansUnset(field, v, site{}), doubtful && (object.IsEmpty(v) || isAssigned(s, field, block)):
			return nil
		}
		return v
	})
	delete(short, "id")
	return short
}
