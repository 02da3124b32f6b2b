package manifest

import (
	"maps"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/value"
)

// Adopt implements resource.Form.
func (Form) Adopt(declared, live object.Object) value.Object {
	if engine.IsSecret(declared.Ref()) {
		for _, name := range []string{"data", "stringData"} {
			declared = declared.With(object.Path{name}, conceal(declared[name]))
		}
	}
	return value.Object{"manifest": value.NewDynamic(map[string]any(declared)), "object": show(live)}
}

// Shorten implements resource.Form.
func (Form) Shorten(state value.Object, _ bool) value.Object {
	short := maps.Clone(state)
	delete(short, "object")
	return short
}
