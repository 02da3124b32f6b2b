package typed

import (
	"maps"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// Fill implements resource.Form.
func (f *Form) Fill(planned value.Object, from object.Object) value.Object {
	state := rework(f.root, planned, from, func(_ *catalog.Struct, field *catalog.Field, block value.Object, fields map[string]any) any {
		v := block[field.Name]
		if !value.IsUnknown(v) {
			return v
		}
		if fields[field.API] == nil && !field.Is(catalog.ReadOnly|catalog.ZeroIsUnset) {
			return nil
		}
		return Show(field, fields[field.API])
	})
	if value.IsUnknown(state["id"]) {
		state["id"] = resource.ID(from.Ref(), f.Type.Kind)
	}
	return state
}

// observe updates the values that the server chooses. Those that the state has
// already are part of its declaration, so drift has seen to them.
func (f *Form) observe(state value.Object, live object.Object) value.Object {
	state = rework(f.root, state, live, func(s *catalog.Struct, field *catalog.Field, block value.Object, fields map[string]any) any {
		v, stored := block[field.Name], fields[field.API]
		if stored != nil && (field.Is(catalog.ReadOnly) || object.IsEmpty(v) && isAssigned(s, field, block)) {
			return Show(field, stored)
		}
		return v
	})
	state["id"] = resource.ID(live.Ref(), f.Type.Kind)
	return state
}

// reworker returns an argument's new value, given its block and the API's fields there.
type reworker func(s *catalog.Struct, field *catalog.Field, block value.Object, fields map[string]any) any

// rework returns a copy of a block with each argument, at any depth, replaced as the reworker says.
func rework(s *catalog.Struct, block value.Object, fields map[string]any, change reworker) value.Object {
	block = maps.Clone(block)
	for i := range s.Fields {
		field := &s.Fields[i]
		if elements := elementsOf(block[field.Name]); field.Encoding == catalog.Nested && !field.Is(catalog.ReadOnly) && len(elements) > 0 {
			stored := counterparts(field, elements, fields)
			reworked := make([]any, len(elements))
			for j, element := range elements {
				if reworked[j] = element; value.Block(element) != nil {
					reworked[j] = rework(field.Struct, value.Block(element), stored[j], change)
				}
			}
			block[field.Name] = valueOf(field, reworked)
		}
		value.Put(block, field.Name, change(s, field, block, fields))
	}
	return block
}

// counterparts returns the API's fields for each of a nested field's blocks.
func counterparts(field *catalog.Field, elements []any, parent map[string]any) []map[string]any {
	stored := make([]map[string]any, len(elements))
	if field.API == "" {
		stored[0] = parent
		return stored
	}
	items, isList := parent[field.API].([]any)
	if !isList {
		stored[0], _ = parent[field.API].(map[string]any)
		return stored
	}
	declared := make([]any, len(elements))
	for i, element := range elements {
		declared[i] = withoutUnknowns(expanded(field.Struct, element))
	}
	pairs := pairItems(field, declared, items).InPlace(object.SatisfiedBy).By(object.SatisfiedBy)
	if len(field.Keys) == 0 && len(declared) == len(items) && field.Shape == catalog.List {
		pairs.InOrder()
	}
	for i := range elements {
		stored[i], _ = pairs.Of(i).(map[string]any)
	}
	return stored
}

// pairItems pairs two lists in the API's form by their keys, if they have any.
func pairItems(field *catalog.Field, left, right []any) *object.Pairing {
	return object.NewPairing(left, right).ByKey(func(item any) string {
		fields, _ := item.(map[string]any)
		block := value.Object{}
		for _, name := range field.Keys {
			if key := field.Struct.ByAPI(name); key != nil {
				block[key.Name] = fields[name]
			}
		}
		return keyOf(field, block)
	})
}

func withoutUnknowns(v any) any {
	switch v := v.(type) {
	case map[string]any:
		for name, inner := range v {
			value.Put(v, name, withoutUnknowns(inner))
		}
	case []any:
		for _, item := range v {
			withoutUnknowns(item)
		}
	case value.Unknown:
		return nil
	}
	return v
}

// Show converts a field's value from the API's form to HCL's, for reading
// only. What the object lacks is a zero, as in hashicorp/kubernetes, so that
// expressions need no check for null.
func Show(field *catalog.Field, stored any) any {
	if stored == nil {
		return zeroOf(field)
	}
	if field.Encoding != catalog.Nested {
		return flatten(field, stored)
	}
	var elements []any
	for _, item := range elementsOf(stored) {
		fields, _ := item.(map[string]any)
		elements = append(elements, ShowBlock(field.Struct, fields))
	}
	if elements == nil {
		return zeroOf(field)
	}
	return valueOf(field, elements)
}

// ShowBlock is Show for the fields of a struct.
func ShowBlock(s *catalog.Struct, fields map[string]any) value.Object {
	block := make(value.Object, len(s.Fields))
	for i := range s.Fields {
		switch field := &s.Fields[i]; {
		case field.Is(catalog.WriteOnly):
		case field.API == "" && !field.Is(catalog.Unsent):
			value.Put(block, field.Name, Show(field, fields))
		default:
			value.Put(block, field.Name, Show(field, fields[field.API]))
		}
	}
	return block
}

// flatten converts a scalar, or a collection of them, from the API's form to HCL's.
func flatten(field *catalog.Field, stored any) any {
	switch field.Shape {
	case catalog.List, catalog.Set:
		items, _ := stored.([]any)
		list := make([]any, len(items))
		for i, item := range items {
			list[i] = fromAPI(field, item)
		}
		return list
	case catalog.Map:
		entries, _ := stored.(map[string]any)
		converted := make(value.Object, len(entries))
		for key, entry := range entries {
			converted[key] = fromAPI(field, entry)
		}
		return converted
	default:
		return fromAPI(field, stored)
	}
}
