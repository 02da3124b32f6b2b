package typed

import (
	"maps"
	"path"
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

func inheritArgument(s *catalog.Struct, field *catalog.Field, block value.Object, authored map[string]any) any {
	v := block[field.Name]
	switch {
	case field.Is(catalog.ServerFilled):
		return inheritFilled(field, v, authored[field.API])
	case field.Encoding == catalog.Nested || field.Is(catalog.WriteOnly):
	case field.Shape == catalog.Single:
		// hashicorp/kubernetes sends a few switches that it never reads back.
		if v == false && authored[field.API] == true && !isAssigned(s, field, block) {
			return true
		}
	case v == nil:
		// A configured {} was stored as null. An empty value can be kept for either.
		return zeroOf(field)
	case authored != nil && (field.API == "labels" || field.API == "annotations"):
		return onlyKeys(v, func(key string) bool {
			return value.Block(authored[field.API])[key] != nil || strings.HasPrefix(key, "kubernetes.io/")
		})
	}
	return v
}

func onlyKeys(entries any, keep func(key string) bool) value.Object {
	kept := value.Object{}
	for key, entry := range value.Block(entries) {
		if keep(key) {
			kept[key] = entry
		}
	}
	return kept
}

// inheritFilled keeps as much of a server-filled block as its author wrote,
// since a plan cannot keep a block that the configuration lacks.
func inheritFilled(field *catalog.Field, v, authored any) any {
	var e expander
	if engine.SaysNothing(authored, field) || engine.SaysNothing(withoutZeros(e.value(field, v, nil)), field) {
		return nil
	}
	if field.Shape != catalog.Single {
		return v
	}
	// Admission may have added limits beside the author's.
	block := maps.Clone(value.Block(v))
	for i := range field.Struct.Fields {
		if inner := &field.Struct.Fields[i]; inner.Shape == catalog.Map {
			block[inner.Name] = onlyKeys(block[inner.Name], func(key string) bool { return value.Block(value.Block(authored)[inner.API])[key] != nil })
		}
	}
	return []any{block}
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

// WithoutFilled implements resource.Heir.
func (f *Form) WithoutFilled(state, config value.Object) value.Object {
	return withoutFilled(f.root, state, config)
}

func withoutFilled(s *catalog.Struct, block, config value.Object) value.Object {
	block = maps.Clone(block)
	for i := range s.Fields {
		field := &s.Fields[i]
		elements := elementsOf(block[field.Name])
		if !isBlock(field) || len(elements) == 0 {
			continue
		}
		if field.Is(catalog.ServerFilled) && config[field.Name] == nil {
			delete(block, field.Name)
			continue
		}
		pairs := object.NewPairing(elements, elementsOf(config[field.Name])).ByKey(object.NameOf).InOrder()
		kept := make([]any, len(elements))
		for j, element := range elements {
			if kept[j] = element; value.Block(element) != nil && value.Block(pairs.Of(j)) != nil {
				kept[j] = withoutFilled(field.Struct, value.Block(element), value.Block(pairs.Of(j)))
			}
		}
		block[field.Name] = kept
	}
	return block
}

// WasForeign implements resource.Heir.
func (f *Form) WasForeign(state value.Object) bool {
	_, found := f.foreign.LoadAndDelete(tagOf(state))
	return found
}

// tagOf tells the states of one type apart. Either part can be missing or shared.
func tagOf(state value.Object) [2]string {
	return [2]string{value.Text(state["id"]), value.Text(value.Block(state["metadata"])["uid"])}
}

// Upgrade implements resource.Upgrader.
func (f *Form) Upgrade(version int64, stored value.Object) {
	// Terraform stores every attribute of the schema, null or not.
	if _, ours := stored[resource.ClusterArgument]; !ours {
		f.foreign.Store(tagOf(stored), nil)
	}
	// An object that was never read back has its generated name only in the id.
	if metadata, id := value.Block(stored["metadata"]), value.Text(stored["id"]); metadata != nil && id != "" && object.IsEmpty(metadata["name"]) {
		metadata["name"] = path.Base(id)
	}
	if version == 0 && f.SchemaVersion > 0 {
		unblockResources(stored)
	}
}

// unblockResources mends schema version 0, where a container's limits and requests were blocks.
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
