package resource

import (
	"hawser.local/hawser/internal/value"
)

// Heir is a Form whose states from hashicorp/kubernetes hold more than was configured.
type Heir interface {
	// WasForeign reports, once, whether Upgrade found that the other provider wrote the state.
	WasForeign(state value.Object) bool
	// WithoutFilled returns a state without the blocks that the server may have filled in, where the configuration lacks them.
	WithoutFilled(state, config value.Object) value.Object
}

// recallForRead is Recall, but sees through private state that outlived us:
// hashicorp/kubernetes passes ours on when a user goes back to it.
func (l Lifecycle) recallForRead(current Instance) (Memory, error) {
	memory, err := Recall(current.Private)
	if heir, ok := l.Form.(Heir); ok && heir.WasForeign(current.State) && err == nil {
		return Memory{Foreign: true, Inherited: true, Cluster: memory.Cluster}, nil
	}
	return memory, err
}

// declaration returns as much of a prior state as a change starts from. Until a
// refresh has told whose they are, server-filled blocks are not ours to remove.
func (l Lifecycle) declaration(prior, config value.Object, memory Memory) value.Object {
	if heir, ok := l.Form.(Heir); ok && memory.Foreign {
		return heir.WithoutFilled(prior, config)
	}
	return prior
}
