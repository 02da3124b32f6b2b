package manifest

import (
	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// Inherit implements resource.Form.
func (f Form) Inherit(state value.Object, authored, live object.Object, memory *resource.Memory) value.Object {
	memory.Inherited = false
	if state["manifest"] != nil {
		return state
	}
	memory.Adopted = true
	return f.Adopt(engine.WithoutDefaults(authored), live)
}

// Upgrade implements resource.Upgrader. hashicorp/kubernetes stores `object` as
// one value of any type. Its name is all that a refresh needs of it.
func (Form) Upgrade(_ int64, stored value.Object) {
	old := object.Object(value.Block(stored["object"]))
	if old["type"] == nil {
		return
	}
	stored["object"] = map[string]any(old.Map("value").Ref().Outline())
}
