package typed

import (
	"maps"
	"slices"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

var assigned = value.Unknown{Assigned: true}

// ownArguments are those that every typed resource has beside its kind's.
var ownArguments = []string{resource.ClusterArgument, "timeouts", "deletion", resource.DefaultsName}

// Draft implements resource.Form.
func (f *Form) Draft(config, prior value.Object, memory *resource.Memory) value.Object {
	d := drafter{inherited: memory.Inherited, wasZero: memory.Zeros, imported: memory.Imported}
	draft := d.block(f.root, site{config: config, prior: prior, twin: prior})
	memory.Zeros = slices.Compact(slices.Sorted(slices.Values(d.zeros)))
	f.keepUnclaimed(draft, config, prior, memory)
	if labels := value.Block(prior["metadata"])["labels"]; value.Block(config["metadata"])["labels"] == nil && f.copiedLabels(prior, labels) {
		draft = withMetadata(draft, value.Object{"labels": labels})
	}
	value.Put(draft, "id", prior["id"])
	return withOwnArguments(draft, config)
}

// copiedLabels reports whether an object's labels are its template's, as the server makes them when there are none.
func (f *Form) copiedLabels(state value.Object, labels any) bool {
	template := value.Block(value.Block(state["spec"])["template"])
	return catalog.LabelledByTemplate(f.Type.Kind) && labels != nil && value.Equal(labels, value.Block(template["metadata"])["labels"])
}

// DraftNew implements resource.Form.
func (f *Form) DraftNew(config, prior value.Object) value.Object {
	var d drafter
	draft := d.block(f.root, site{config: config, twin: prior})
	for i := range f.root.Fields {
		if field := &f.root.Fields[i]; field.Is(catalog.ReadOnly) {
			draft[field.Name] = assigned
		}
	}
	draft["id"] = assigned
	changes := value.Object{"uid": assigned, "resource_version": assigned, "generation": assigned}
	// Dependents are not replaced for an id or a name that stays.
	if prior != nil {
		draft["id"] = prior["id"]
		if value.Block(config["metadata"])["name"] == nil {
			changes["name"] = value.Block(prior["metadata"])["name"]
		}
	}
	return withOwnArguments(withMetadata(draft, changes), config)
}

// DraftWrite implements resource.Form.
func (f *Form) DraftWrite(draft, prior value.Object, memory *resource.Memory) value.Object {
	draft = withMetadata(draft, value.Object{"resource_version": assigned, "generation": assigned})
	// An address that others depend on stays known through an ordinary update.
	if f.Status != nil && (memory.Unready || !value.Equal(value.Block(draft["spec"])["type"], value.Block(prior["spec"])["type"])) {
		draft[f.Status.Name] = assigned
	}
	return draft
}

func withOwnArguments(draft, config value.Object) value.Object {
	for _, name := range ownArguments {
		value.Put(draft, name, config[name])
	}
	return draft
}

// withMetadata returns a copy of the state with changes to its metadata, if that is known.
func withMetadata(state, changes value.Object) value.Object {
	state = maps.Clone(state)
	if metadata := maps.Clone(value.Block(state["metadata"])); metadata != nil {
		maps.Copy(metadata, changes)
		if _, bare := state["metadata"].(value.Object); bare {
			state["metadata"] = metadata
		} else {
			state["metadata"] = []any{metadata}
		}
	}
	return state
}
