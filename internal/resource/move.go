package resource

import (
	"fmt"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/value"
)

// MoveFrom implements Mover. It reads the source's state alone, and writes nothing.
func (l Lifecycle) MoveFrom(source Source) (Instance, error) {
	from, ok := source.Type.(Lifecycle)
	if !ok {
		return Instance{}, cannotMove(source, "Only a resource that owns one whole object can move here.")
	}
	memory, err := Recall(source.Private)
	if err != nil {
		return Instance{}, err
	}
	ref, uid := from.Holds(source.State)
	if kind := l.Kind(); kind != nil {
		if ref.GroupKind() != (object.Ref{APIVersion: kind.APIVersion, Kind: kind.Kind}).GroupKind() {
			return Instance{}, cannotMove(source, fmt.Sprintf("It holds %s, and this type is for %s objects.", ref, kind.Kind))
		}
		// Two names of one type share their arguments.
		if from.Kind() == kind {
			return source.Instance, nil
		}
	}
	// A manifest shows all that it declares, so it takes only what the user wrote.
	written := source.State
	if l.Kind() == nil {
		written = from.Shorten(written, true)
	}
	declared, err := from.declared(written, source.State)
	if err != nil {
		return Instance{}, err
	}
	owner := from.options(source.State, memory).Owner
	return l.Succeed(source.State, declared, uid, Memory{
		Cluster: memory.Cluster, Unready: memory.Unready, Hidden: memory.Hidden,
		Predecessors: appendNew(owner.Predecessors, owner.Manager),
	}), nil
}

// Succeed returns the instance that takes an object over from another resource's state.
func (l Lifecycle) Succeed(source value.Object, declared object.Object, uid string, memory Memory) Instance {
	live := declared
	if uid != "" {
		live = live.With(object.Path{"metadata", "uid"}, uid)
	}
	state := l.Adopt(engine.Canonical(declared), live)
	value.Put(state, ClusterArgument, source[ClusterArgument])
	value.Put(state, "deletion", source["deletion"])
	memory.Adopted, memory.Moved = true, true
	return Instance{state, memory.Private()}
}

func cannotMove(source Source, reason string) error {
	return &Problem{
		Summary: "Cannot move from " + source.TypeName,
		Detail:  reason + "\n\nUse a removed block with destroy = false and an import block instead.",
	}
}
