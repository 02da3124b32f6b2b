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
// one value of any type, which Terraform may have emptied to fit our schema. Its
// name is all that a refresh needs of it, and the manifest has that too.
func (Form) Upgrade(_ int64, stored value.Object) {
	state := object.Object(stored)
	if state.Get("object", "kind") != nil {
		return
	}
	named := state.Map("object", "value")
	if named == nil {
		named = state.Map("manifest", "value")
	}
	stored["object"] = map[string]any(named.Ref().Outline())
}
