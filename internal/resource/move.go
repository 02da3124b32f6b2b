package resource

import (
	"fmt"
	"maps"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/value"
)

// sequel is what the first refresh after a move must add, since a move cannot ask the cluster.
type sequel string

const (
	// addChosen adds the values that a typed state has whether the user or the server chose them.
	addChosen sequel = "chosen"
	// readAnew takes the whole declaration from the object.
	readAnew sequel = "all"
)

// departure is what a move takes along from its source.
type departure struct {
	// ref and uid name the object.
	ref object.Ref
	uid string
	// declared is in the user's own spelling, if the source has that.
	declared object.Object
	// arguments are those of the new state that are no part of the object.
	arguments value.Object
	memory    Memory
}

// MoveFrom implements Mover. It reads the source's state alone, and writes nothing.
func (l Lifecycle) MoveFrom(source Source) (Instance, error) {
	var d departure
	var err error
	switch from, whole := source.Type.(Lifecycle); {
	case whole && l.readsAlike(from, source.State):
		return source.Instance, nil
	case whole:
		d, err = from.depart(source.Instance, l.Kind() == nil)
	case source.Type == nil && source.TypeName == kubectlManifest:
		d, err = departKubectl(source.State)
	default:
		return Instance{}, CannotMove(source, "Only a typed resource, kubernetes_manifest or kubectl_manifest can move here.")
	}
	if err != nil {
		return Instance{}, err
	}
	if kind := l.Kind(); kind != nil {
		if d.ref.GroupKind() != (object.Ref{APIVersion: kind.APIVersion, Kind: kind.Kind}).GroupKind() {
			return Instance{}, CannotMove(source, fmt.Sprintf("It holds %s (%s), and this type is for %s objects (%s).", d.ref, d.ref.APIVersion, kind.Kind, kind.APIVersion))
		}
		if d.ref.APIVersion != kind.APIVersion {
			// Only the server can convert between versions.
			d.ref.APIVersion, d.declared, d.memory.Sequel = kind.APIVersion, nil, readAnew
		}
	}
	return l.arrive(d), nil
}

// readsAlike reports whether a state means the same to both types, as it does to two names of one.
func (l Lifecycle) readsAlike(from Lifecycle, state value.Object) bool {
	if from.Kind() != l.Kind() {
		return false
	}
	before, _ := from.Object(state)
	after, _ := l.Object(state)
	return value.Equal(before, after)
}

func (l Lifecycle) depart(source Instance, toManifest bool) (departure, error) {
	memory, err := Recall(source.Private)
	if err != nil {
		return departure{}, err
	}
	owner := l.options(source.State, memory).Owner
	d := departure{arguments: value.Object{}, memory: Memory{
		Cluster: memory.Cluster, Unready: memory.Unready, Hidden: memory.Hidden, Imported: memory.Imported,
		Predecessors: appendNew(owner.Predecessors, owner.Manager),
	}}
	d.ref, d.uid = l.Holds(source.State)
	for _, name := range []string{ClusterArgument, "deletion", DefaultsName} {
		value.Put(d.arguments, name, source.State[name])
	}
	written := source.State
	switch {
	case toManifest:
		// A manifest removes what it once declared, so it takes only what the user surely wrote.
		written, d.memory.Sequel = l.Shorten(written, true), addChosen
	case l.Kind() == nil && written["manifest"] == nil:
		// hashicorp/kubernetes imports with no manifest.
		d.memory.Sequel = readAnew
	}
	if d.declared, err = l.Object(written); toManifest {
		d.declared = engine.WithoutDefaults(d.declared)
	}
	if toManifest && (memory.Unclaimed || memory.Foreign && ChangedRevision(nil, written) != "") {
		d.declared = withoutSecretData(d.declared)
	}
	return d, err
}

func (l Lifecycle) arrive(d departure) Instance {
	declared := d.declared.Overlay(d.ref.Outline())
	live := engine.Canonical(declared)
	ConcealSecret(live)
	if d.uid != "" {
		live = live.With(object.Path{"metadata", "uid"}, d.uid)
	}
	if l.Kind() == nil && declared.Get("metadata", "generateName") != nil && d.memory.Sequel == addChosen {
		declared = declared.With(object.Path{"metadata", "name"}, nil)
	}
	state := l.Adopt(declared, live)
	maps.Copy(state, d.arguments)
	d.memory.Adopted, d.memory.Moved = true, true
	d.memory.Unclaimed = l.Kind() != nil && engine.IsSecret(d.ref) && live["data"] == nil
	return Instance{state, d.memory.Private()}
}

// finishMove completes a moved state at its first refresh.
func (l Lifecycle) finishMove(call *Call, state value.Object, live object.Object, owner engine.Owner, memory *Memory) value.Object {
	sequel := memory.Sequel
	memory.Sequel = ""
	var finished value.Object
	switch sequel {
	case addChosen:
		declared, _ := l.Object(state)
		finished = l.Adopt(engine.WithChosen(declared, withoutHidden(live, memory.Hidden), owner), live)
	case readAnew:
		finished = l.declaring(call, withoutHidden(engine.Authored(live, owner), memory.Hidden), live)
	default:
		return state
	}
	state = maps.Clone(state)
	maps.Copy(state, finished)
	return state
}

// CannotMove refuses a `moved` block.
func CannotMove(source Source, reason string) error {
	return &Problem{
		Summary: "Cannot move from " + source.TypeName,
		Detail:  reason + "\n\nUse a removed block with destroy = false and an import block instead.",
	}
}
