package manifest

import (
	"maps"
	"slices"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// Draft implements resource.Form.
func (Form) Draft(config, prior value.Object, _ *resource.Memory) value.Object {
	draft := maps.Clone(config)
	delete(draft, hiddenArgument)
	value.Put(draft, "object", prior["object"])
	return draft
}

// DraftWrite implements resource.Form.
func (f Form) DraftWrite(draft, prior value.Object, _ *resource.Memory) value.Object {
	planned := f.DraftNew(draft, prior)
	// A manifest that is not known yet may turn out to need a new object.
	if before := value.Block(value.Block(prior["object"])["metadata"]); before["uid"] != nil && value.IsKnown(draft["manifest"]) {
		metadata := value.Block(value.Block(planned["object"])["metadata"])
		metadata["uid"], metadata["creationTimestamp"] = before["uid"], before["creationTimestamp"]
	}
	return planned
}

// DraftNew implements resource.Form. Only the object's name is planned as
// known: a known part of `spec` would freeze its keys and types.
func (f Form) DraftNew(config, prior value.Object) value.Object {
	shown, metadata := value.Object{}, value.Object{}
	for _, name := range bodyParts {
		shown[name] = value.Unknown{}
	}
	for _, name := range metadataParts {
		metadata[name] = value.Unknown{}
	}
	if declared, _ := f.Object(config); declared != nil {
		shown["apiVersion"], shown["kind"] = declared["apiVersion"], declared["kind"]
		value.Put(metadata, "namespace", declared.Get("metadata", "namespace"))
		if name := declared.Get("metadata", "name"); name != nil {
			metadata["name"] = name
		} else if ref, _ := f.Holds(prior); ref.Name != "" {
			metadata["name"] = ref.Name
		}
	}
	shown["metadata"] = metadata
	return f.Draft(config, value.Object{"object": shown}, nil)
}

// Fill implements resource.Form.
func (Form) Fill(planned value.Object, from object.Object) value.Object {
	state := maps.Clone(planned)
	state["object"] = fill(planned["object"], show(from))
	return state
}

func fill(planned, actual any) any {
	if value.IsUnknown(planned) {
		return actual
	}
	fields, isObject := planned.(value.Object)
	if !isObject {
		return planned
	}
	filled := make(value.Object, len(fields))
	for name, v := range fields {
		value.Put(filled, name, fill(v, value.Block(actual)[name]))
	}
	return filled
}

// Refresh implements resource.Form.
func (Form) Refresh(state value.Object, _ object.Object, drift []engine.Difference, live object.Object) value.Object {
	state = maps.Clone(state)
	state["object"] = show(live)
	manifest, written := state["manifest"].(value.Dynamic)
	if len(drift) == 0 || !written {
		return state
	}
	drift = slices.Clone(drift)
	for i, d := range drift {
		if engine.IsSecret(live.Ref()) && d.Path[0] == "data" {
			drift[i].Path, drift[i].Live = asWritten(manifest, d.Path), conceal(d.Live)
			if len(d.Path) == 1 {
				drift = append(drift, engine.Difference{Path: object.Path{"stringData"}})
			}
		}
	}
	state["manifest"] = manifest.With(map[string]any(engine.Reflect(value.Block(manifest.Value), drift)))
	return state
}

func conceal(v any) any {
	entries, isMap := v.(map[string]any)
	switch {
	case v == nil:
		return nil
	case !isMap:
		return resource.Placeholder
	}
	concealed := make(map[string]any, len(entries))
	for key := range entries {
		concealed[key] = resource.Placeholder
	}
	return concealed
}
