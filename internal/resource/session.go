package resource

import (
	"errors"
	"regexp"
	"sync"
	"sync/atomic"

	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/value"
)

// Session is one configured provider, for the life of one plugin process.
// Terraform starts one process to plan and another to apply.
type Session struct {
	Fleet *cluster.Fleet
	// IgnoreLabels and IgnoreAnnotations match keys that are never drift unless declared.
	IgnoreLabels, IgnoreAnnotations []*regexp.Regexp
	// Defaults has the "labels" and "annotations" that the provider adds to every object.
	Defaults value.Object
	// Applying is set by the first write, after which every plan is a second plan.
	Applying atomic.Bool

	// refreshing is set by the first refresh. The process that applies makes none.
	refreshing atomic.Bool

	targets sync.Map // *cluster.Client to *Target
	// creations has, as keys, the objects that this process has planned to create.
	creations sync.Map
	// imported has the Target of each uid that this process has imported.
	imported sync.Map
	warned   sync.Map // What has been warned of once already.
}

// Target is a cluster that is ready to be asked.
type Target struct {
	*engine.Engine
	// seen has the uid of each object that was refreshed or planned in this
	// process, with the object itself until the next step takes it.
	seen sync.Map
}

func (t *Target) String() string { return t.Client().Endpoint().String() }

func (t *Target) remember(live object.Object) {
	if live != nil {
		t.seen.Store(live.UID(), live)
	}
}

// recall hands over the object that an earlier step remembered, and reports whether there was such a step.
func (t *Target) recall(uid string) (object.Object, bool) {
	if _, seen := t.seen.Load(uid); !seen {
		return nil, false
	}
	live, _ := t.seen.Swap(uid, object.Object(nil))
	return live.(object.Object), true //nolint:forcetypeassert // Only objects are stored.
}

// ClusterArgument names the connection that a resource uses.
const ClusterArgument = "cluster"

func (c *Call) connect(arguments value.Object) (*Target, error) {
	name := arguments[ClusterArgument]
	if c.Fleet == nil || value.IsUnknown(name) {
		return nil, cluster.ErrUnknown
	}
	client, err := c.Fleet.Client(value.Text(name))
	if err != nil {
		return nil, err
	}
	target, found := c.targets.Load(client)
	if !found {
		target, _ = c.targets.LoadOrStore(client, &Target{Engine: engine.New(client)})
	}
	return target.(*Target), nil //nolint:forcetypeassert // Only targets are stored.
}

// Connect returns the cluster that a configuration or state names, for work
// that cannot wait: an apply, an import or a data source.
func (c *Call) Connect(arguments value.Object) (*Target, error) {
	target, err := c.connect(arguments)
	if errors.Is(err, cluster.ErrUnknown) {
		c.Deferred = c.MayDefer
		return nil, &Problem{
			Summary: "The cluster is not known yet",
			Detail: "The connection depends on values that only an apply will give, and Hawser never guesses a cluster.\n\n" +
				"For a data source, add depends_on naming the resource that makes the cluster, so that it is read during the apply. " +
				"For an import, apply that resource first.",
		}
	}
	return target, cannotConnect(err)
}

// TryConnect is Connect for a plan or a refresh. It returns no target and no
// error for a connection that the apply may yet supply.
func (c *Call) TryConnect(arguments value.Object) (*Target, error) {
	target, err := c.connect(arguments)
	if pending, ok := errors.AsType[*cluster.PendingError](err); ok {
		c.WarnOnce("The cluster is not known yet",
			sentence(pending.Error())+"\n\nThe plan assumes that the apply will write it. If nothing does, the apply fails.")
		return nil, nil
	}
	if errors.Is(err, cluster.ErrUnknown) {
		c.Deferred = c.MayDefer
		return nil, nil
	}
	return target, cannotConnect(err)
}

// Revisit is TryConnect for the refresh of a state. If it returns no target, the memory says so.
func (c *Call) Revisit(state value.Object, memory *Memory) (*Target, error) {
	c.refreshing.Store(true)
	target, err := c.TryConnect(state)
	if err != nil {
		return c.reconnect(memory.Cluster, err)
	}
	if target == nil {
		memory.Refreshed = Blind
		memory.Cluster.lose()
	}
	return target, nil
}

// Return is Connect for the deletion of a state's object.
func (c *Call) Return(state value.Object, memory Memory) (*Target, error) {
	target, err := c.connect(state)
	if errors.Is(err, cluster.ErrUnknown) {
		return nil, &Problem{
			Summary: "The cluster is not known",
			Detail:  "The connection depends on a resource that does not exist, so nothing can be deleted through it.\n\n" + forgetAdvice,
		}
	}
	if err != nil {
		return c.reconnect(memory.Cluster, cannotConnect(err))
	}
	return target, nil
}

const forgetAdvice = "If the cluster is gone for good, forget its objects with `terraform state rm ADDRESS`."

// reconnect serves a state whose connection has gone from the provider block.
// It may only have been renamed.
func (c *Call) reconnect(was *Whereabouts, cause error) (*Target, error) {
	if was == nil || c.Fleet == nil {
		return nil, cause
	}
	for _, name := range c.Fleet.Names() {
		if target, err := c.connect(value.Object{ClusterArgument: name}); err == nil && target.Reaches(was) {
			return target, nil
		}
	}
	if problem, ok := errors.AsType[*Problem](cause); ok {
		problem.Detail += "\n\nThe state has objects in " + was.URL + ". Keep that connection until they are destroyed or moved. " + forgetAdvice
	}
	return nil, cause
}

// WarnOnce gives a warning that holds for many resources only for the first.
func (c *Call) WarnOnce(summary, detail string) {
	if _, done := c.warned.LoadOrStore(summary+detail, true); !done {
		c.Warn(summary, "%s", detail)
	}
}

func cannotConnect(err error) error {
	if err == nil {
		return nil
	}
	return &Problem{Summary: "Cannot connect to a cluster", Detail: sentence(err.Error())}
}
