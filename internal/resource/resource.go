// Package resource is what a Terraform resource means for Kubernetes objects:
// plan, apply, read, import and move. It works on plain values and knows
// nothing of the wire. Its subpackages say how each resource type writes and
// shows an object; everything else they share from here.
package resource

import (
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"hawser.local/hawser/internal/value"
)

// Schema describes a configuration. It is built on first use, since most runs
// of the plugin touch only a few types.
type Schema struct {
	Wire func() *tfprotov6.Schema
	Type func() *value.Type
}

// NewSchema returns the schema that build makes.
func NewSchema(build func() *tfprotov6.Schema) *Schema {
	wire := sync.OnceValue(build)
	return &Schema{Wire: wire, Type: sync.OnceValue(func() *value.Type { return value.BlockType(wire().Block) })}
}

// Configurable is anything that a user writes a block for.
type Configurable interface {
	Schema() *Schema
	// Validate checks a configuration offline. Any part of it may be unknown.
	Validate(call *Call, config value.Object) error
}

// Instance is one resource in state. A nil State means that it does not exist.
type Instance struct {
	State   value.Object
	Private []byte
}

// Plan is the answer to a planning call.
type Plan struct {
	Instance
	// Replace lists the arguments whose change forces a new resource.
	Replace []value.Path
}

// Managed is a resource type. Create and Update return, also beside an error,
// the instance that is then true: nothing, the prior one, or the new one.
type Managed interface {
	Configurable
	// Plan gets a nil prior state for a create. It is not called for a destroy.
	Plan(call *Call, prior Instance, config value.Object) (Plan, error)
	Create(call *Call, planned Instance, config value.Object) (Instance, error)
	Update(call *Call, prior, planned Instance, config value.Object) (Instance, error)
	Delete(call *Call, prior Instance) error
	Read(call *Call, current Instance) (Instance, error)
}

// Upgrader is a Managed whose older states need more than fitting to today's
// schema. It changes the stored JSON, as value.ParseJSON gave it, in place.
type Upgrader interface {
	Upgrade(version int64, stored value.Object)
}

// Importer is a Managed that can be imported, by id or else by identity.
type Importer interface {
	Import(call *Call, id string, identity value.Object) (Instance, error)
}

// Identified is a Managed with a resource identity.
type Identified interface {
	IdentitySchema() *tfprotov6.ResourceIdentitySchema
	Identity(state value.Object) value.Object
}

// Abridger is a Managed that can shorten a state into a configuration.
type Abridger interface {
	Abridge(call *Call, state value.Object) (value.Object, error)
}

// Source is the resource that a `moved` block comes from.
type Source struct {
	TypeName string
	// Type is nil for a type that this provider does not have. State is then
	// the stored JSON, as value.ParseJSON gave it.
	Type Managed
	Instance
}

// Mover is a Managed that can take over another type's state. It is called
// before the provider is configured.
type Mover interface {
	MoveFrom(source Source) (Instance, error)
}

// Reader is a data source or an ephemeral resource.
type Reader interface {
	Configurable
	Read(call *Call, config value.Object) (value.Object, error)
}

// Action is something to do during an apply, which leaves no state.
type Action interface {
	Configurable
	// Plan may check the configuration against the cluster. Any part of it may be unknown.
	Plan(call *Call, config value.Object) error
	// Invoke does it, and reports progress line by line, from any goroutine.
	Invoke(call *Call, config value.Object, progress func(string)) error
}

// Function is a provider-defined function. Its arguments are known.
type Function struct {
	Signature *tfprotov6.Function
	Call      func(arguments []any) (any, error)
}
