package typed

import (
	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/value"
)

// Shorten implements resource.Form.
func (f *Form) Shorten(state value.Object, doubtful bool) value.Object {
	short := rework(f.root, state, nil, func(s *catalog.Struct, field *catalog.Field, block value.Object, _ map[string]any) any {
		v := block[field.Name]
		d := drafter{inherited: doubtful}
		switch {
		case v == nil || field.Is(catalog.ReadOnly):
			return nil
		case doubtful && field.Encoding == catalog.Nested && isFilling(s, field, new(expander).value(field, v, nil)):
			return nil
		case (field.API == "name" || field.API == "namespace") && v != "":
			return v
		case field.Is(catalog.Required) || field.Encoding == catalog.Nested:
			return v
		case d.meansUnset(field, v, site{}), doubtful && isAssigned(s, field, block):
			return nil
		}
		return v
	})
	delete(short, "id")
	return short
}
