package resource

import (
	"encoding/json"
	"fmt"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
)

// memoryVersion is the format of private state. Every later release must read it.
const memoryVersion = 1

// Refresh says how the run that made a plan saw the object.
type Refresh string

// The refreshes. Terraform passes nothing from a plan to its second plan at
// apply, but it does pass on what the refresh before it wrote.
const (
	// Unrefreshed state is as an apply left it.
	Unrefreshed Refresh = ""
	// Sighted state was refreshed from its cluster.
	Sighted Refresh = "s"
	// Blind state was refreshed while its connection was unknown, so the run may be replacing the cluster.
	Blind Refresh = "b"
)

// intent is what a plan tells its apply beyond the planned state.
type intent string

const (
	// rebuild lets an update create an object that is missing.
	rebuild intent = "rebuild"
	// claim is rebuild, but takes over a namesake.
	claim intent = "claim"
	// confirm has an update record that the object is still there, and send nothing.
	confirm intent = "confirm"
	// spent has an update leave out an object that ran once and is gone.
	spent intent = "spent"
	// exchange has an update delete the old object and create a new one.
	exchange intent = "exchange"
	// orphan has the delete of a replacement leave the object's dependents.
	orphan intent = "orphan"
)

// Memory is a resource's private state. It holds no credential and no field's
// value. What every resource has is spelt briefly, since Terraform encodes the
// whole state again after each write.
type Memory struct {
	Version int `json:"v"`
	// Cluster is nil until the object has been seen there.
	Cluster   *Whereabouts `json:"at,omitempty"`
	Refreshed Refresh      `json:"r,omitempty"`
	// Unready is set while the last wait has not succeeded.
	Unready   bool            `json:"unready,omitempty"`
	Baseline  engine.Baseline `json:"baseline,omitempty"`
	Contested []string        `json:"contested,omitempty"`
	// Hidden has the fields of the last write-only input, without their values.
	Hidden object.Object `json:"hidden,omitempty"`
	// Resend is set while it is not known which write-only input the cluster has.
	Resend bool `json:"resend,omitempty"`
	// Unconfirmed is set while it is not known whether the create took effect.
	Unconfirmed *engine.Window `json:"unconfirmed,omitempty"`
	// Predecessors are field managers that wrote this resource before a move or a rename.
	Predecessors []string `json:"predecessors,omitempty"`
	// Foreign state was written by hashicorp/kubernetes and has not been refreshed since.
	Foreign bool `json:"foreign,omitempty"`
	// Inherited state began there, and may hold its zeros for unset arguments.
	Inherited bool `json:"inherited,omitempty"`
	// Zeros are the arguments of an Inherited state that the user did set to zero.
	Zeros []string `json:"zeros,omitempty"`
	// Spared is what people had added to the object before it was inherited.
	Spared engine.Baseline `json:"spared,omitempty"`
	// Adopted state was made from an object, by an import or a move, and not yet from a configuration.
	Adopted bool `json:"adopted,omitempty"`
	// Imported state began with an import, so its configuration may be a generated one.
	Imported bool `json:"imported,omitempty"`
	// Unclaimed state has a Secret's values, which no configuration has set yet.
	Unclaimed bool `json:"unclaimed,omitempty"`
	// Sequel is what a Moved state still lacks.
	Sequel sequel `json:"sequel,omitempty"`
	// Moved state came from another type and has not been refreshed since.
	Moved  bool   `json:"moved,omitempty"`
	Intent intent `json:"intent,omitempty"`
}

// Recall reads private state. What Hawser did not write is hashicorp/kubernetes's,
// which holds nothing of use.
func Recall(private []byte) (Memory, error) {
	var memory Memory
	if json.Unmarshal(private, &memory) != nil && memory.Version <= memoryVersion || memory.Version == 0 {
		return Memory{Foreign: true, Inherited: true}, nil
	}
	if memory.Version > memoryVersion {
		return Memory{}, TooNew(memory.Version, memoryVersion)
	}
	return memory, nil
}

// TooNew is the error for private state of a later format.
func TooNew(found, read int) error {
	return &Problem{
		Summary: "The state is from a newer Hawser",
		Detail:  fmt.Sprintf("Its private data has format %d, and this release reads format %d. Upgrade the provider.", found, read),
	}
}

// Private returns the memory as private state.
func (m Memory) Private() []byte {
	m.Version = memoryVersion
	return EncodePrivate(m)
}

// EncodePrivate writes a struct of plain JSON values as private state.
func EncodePrivate(memory any) []byte {
	private, err := json.Marshal(memory)
	if err != nil {
		panic(err)
	}
	return private
}
