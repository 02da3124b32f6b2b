package typed

import (
	"maps"
	"strings"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// Inherit implements resource.Form.
func (f *Form) Inherit(state value.Object, authored, live object.Object, memory *resource.Memory) value.Object {
	for i := range f.root.Fields {
		field := &f.root.Fields[i]
		// The state does not say which keys were write-only. All were.
		if field.Is(catalog.WriteOnly) && !object.IsEmpty(state[field.Name+"_revision"]) && live[field.API] != nil {
			memory.Hidden = resource.Conceal(live.Ref(), object.Object{field.API: live[field.API]})
		}
	}
	// Where the state is already strict, it needs no mending.
	if f.root.ByAPI("metadata").Is(catalog.Attribute) {
		memory.Inherited = false
		return state
	}
	return rework(f.root, state, authored, inheritArgument)
}

func inheritArgument(_ *catalog.Struct, field *catalog.Field, block value.Object, authored map[string]any) any {
	v := block[field.Name]
	switch {
	case field.Is(catalog.ServerFilled):
		// A plan cannot keep a block that the configuration lacks.
		var e expander
		if authored[field.API] == nil || engine.SaysNothing(withoutZeros(e.value(field, v, nil)), field) {
			return nil
		}
	case field.Encoding == catalog.Nested || field.Shape == catalog.Single || field.Is(catalog.WriteOnly):
	case v == nil:
		// A configured {} was stored as null. An empty value can be kept for either.
		return zeroOf(field)
	case field.API == "labels" || field.API == "annotations":
		kept := maps.Clone(value.Block(v))
		maps.DeleteFunc(kept, func(key string, _ any) bool {
			return value.Block(authored[field.API])[key] == nil && !strings.HasPrefix(key, "kubernetes.io/")
		})
		return kept
	}
	return v
}

// withoutZeros drops the zeros that stand for unset arguments.
func withoutZeros(v any) any {
	fields, isMap := v.(map[string]any)
	if !isMap {
		return v
	}
	for name, inner := range fields {
		if inner == "" || inner == false {
			delete(fields, name)
		}
		withoutZeros(inner)
	}
	return fields
}

// Upgrade implements resource.Upgrader. Before version 1, a container's limits
// and requests were blocks.
func (f *Form) Upgrade(version int64, stored value.Object) {
	if version == 0 && f.SchemaVersion > 0 {
		unblockResources(stored)
	}
}

func unblockResources(stored any) {
	for _, element := range elementsOf(stored) {
		block := value.Block(element)
		for name, inner := range block {
			if _, isList := inner.([]any); isList && (name == "limits" || name == "requests") {
				amounts := value.Block(inner)
				maps.DeleteFunc(amounts, func(_ string, amount any) bool { return amount == "" })
				block[name] = amounts
			} else if isList {
				unblockResources(inner)
			}
		}
	}
}
