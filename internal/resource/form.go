package resource

import (
	"cmp"
	"time"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/value"
)

// Form is one way to write a Kubernetes object in Terraform, and to show it.
// A form does no I/O, and never changes a value that it is given.
type Form interface {
	Configurable
	// Kind is nil for a form that takes any kind.
	Kind() *catalog.Kind
	IdentityVersion() int64
	// Options reads the arguments that are not part of the object.
	Options(state value.Object) Options

	// Object returns the canonical object that a state or plan declares. Values
	// that the configuration has yet to supply are value.Unknown in it, and it
	// is nil if even its outline is unknown.
	Object(state value.Object) (object.Object, error)
	// Hidden returns the write-only part of a configuration's object, or nil.
	Hidden(config value.Object) (object.Object, error)
	// Holds returns which object a state stands for. The uid is "" if the state has none.
	Holds(state value.Object) (ref object.Ref, uid string)
	// LastSeen returns as much of the live object as the state has beyond its declaration.
	LastSeen(state value.Object) object.Object
	// Locate returns the argument that writes an API field, or the nearest one
	// that the state has, and how many of the path's steps that covers.
	Locate(state value.Object, path object.Path) (argument value.Path, steps int)

	// Draft plans an object that exists, on the assumption that nothing is written.
	Draft(config, prior value.Object, memory *Memory) value.Object
	// DraftWrite makes unknown what the write of a draft will change.
	DraftWrite(draft, prior value.Object, memory *Memory) value.Object
	// DraftNew plans an object that does not exist. With a prior state, it keeps that state's name and id.
	DraftNew(config, prior value.Object) value.Object
	// Fill takes a plan's unknown values from an object.
	Fill(planned value.Object, from object.Object) value.Object

	// Refresh shows the drift of an object in its state.
	Refresh(state value.Object, declared object.Object, drift []engine.Difference, live object.Object) value.Object
	// Inherit rids a state that hashicorp/kubernetes wrote of what nobody declared.
	Inherit(state value.Object, authored, live object.Object, memory *Memory) value.Object
	// Adopt returns the state that declares an object.
	Adopt(declared, live object.Object) value.Object
	// Shorten drops the values of a state that a configuration need not repeat.
	// With doubtful, it also drops those that the user may never have written.
	Shorten(state value.Object, doubtful bool) value.Object
}

// Options say how a resource's object is written and awaited.
type Options struct {
	Owner engine.Owner
	// Provided is set for an object that a controller makes in every cluster, and makes again.
	Provided bool
	// Once keeps an object in the state after the cluster has cleared it away.
	Once bool
	// Additions makes drift of the fields that a person adds.
	Additions bool
	// Unwatched fields are never drift.
	Unwatched []object.Path
	// Timeouts are the defaults for the `timeouts` block.
	Timeouts catalog.Timeouts
	// Propagation is the default for the `deletion` block.
	Propagation string

	Goal readiness.Goal
	// GoalOnUpdate waits after an update too, and not just a create.
	GoalOnUpdate bool
	// Companion is another object to wait for after a create.
	Companion *object.Ref
	// SkipWait tells how to apply without waiting, as in "set wait_for_rollout = false".
	SkipWait string
}

func (o Options) timeout(arguments value.Object, operation Operation) time.Duration {
	defaults := map[Operation]time.Duration{
		Creating: o.Timeouts.Create, Reading: o.Timeouts.Read, Updating: o.Timeouts.Update, Deleting: o.Timeouts.Delete,
	}
	return cmp.Or(Timeout(arguments, operation), defaults[operation], DefaultTimeout)
}

// Lifecycle is the Managed for every resource type that owns one whole object.
type Lifecycle struct {
	Form
}

// options adds what the memory knows to the form's options.
func (l Lifecycle) options(state value.Object, memory Memory) Options {
	options := l.Options(state)
	options.Owner.Predecessors = append(options.Owner.Predecessors, memory.Predecessors...)
	return options
}

// declared returns the state's object under the name that it has, which may be a generated one.
func (l Lifecycle) declared(state, named value.Object) (object.Object, error) {
	declared, err := l.Object(state)
	if declared == nil {
		return nil, err
	}
	if ref, _ := l.Holds(named); declared.Get("metadata", "name") == nil && ref.Name != "" {
		declared = declared.With(object.Path{"metadata", "name"}, ref.Name)
	}
	ConcealSecret(declared)
	return WithDefaults(declared, value.Block(state[DefaultsName])), err
}

// Upgrade implements Upgrader.
func (l Lifecycle) Upgrade(version int64, stored value.Object) {
	if form, ok := l.Form.(Upgrader); ok {
		form.Upgrade(version, stored)
	}
}
