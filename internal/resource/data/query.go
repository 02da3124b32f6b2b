package data

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

const (
	defaultTimeout = 10 * time.Minute
	// pollInterval paces the waits that have no object to watch yet.
	pollInterval = 500 * time.Millisecond
	skipWait     = "remove the wait block"
)

// query is one read of a cluster, within its time limit.
type query struct {
	*resource.Call
	target *resource.Target
	goal   readiness.Goal
	waits  bool
}

// asking gives a read its cluster, its time limit and its goal.
func asking(read func(query, value.Object) (value.Object, error)) func(*resource.Call, value.Object) (value.Object, error) {
	return func(call *resource.Call, config value.Object) (_ value.Object, err error) {
		var q query
		if q.goal, q.waits, err = goalOf(config); err != nil {
			return nil, err
		}
		if q.target, err = call.Connect(config); err != nil {
			return nil, err
		}
		call, cancel := call.Within(cmp.Or(resource.Timeout(config, resource.Reading), defaultTimeout))
		defer cancel()
		q.Call = call
		return read(q, config)
	}
}

func goalOf(config value.Object) (goal readiness.Goal, waits bool, err error) {
	goal, err = resource.Goal(value.Block(config["wait"]), value.Path{"wait", 0})
	return goal, config["wait"] != nil, err
}

// one returns the named object in the named API version, or nil if there is none.
func (q query) one(ref object.Ref) (live object.Object, err error) {
	located, _, err := q.target.Locate(q, ref)
	for unserved := err; q.waits && cluster.IsUnserved(err); {
		cluster.Sleep(q, pollInterval)
		if located, _, err = q.target.Locate(q, ref); q.Err() != nil {
			return nil, q.neverCame(ref, unserved)
		}
	}
	if err != nil {
		return nil, resource.Failure("read", ref, q.target, err)
	}
	// A batched read could be older than what the source depends on.
	if !q.waits {
		if live, err = q.target.Get(q, located); err != nil {
			return nil, resource.Failure("read", located, q.target, err)
		}
	} else if live, err = q.target.WaitFor(q, located, q.goal); err != nil {
		resource.ConcealSecret(live)
		return nil, resource.WaitFailure(located, q.target, err, skipWait)
	}
	if version := live.Text("apiVersion"); live != nil && version != ref.APIVersion {
		return nil, &resource.Problem{
			Summary: fmt.Sprintf("Cannot read %s on %s", located, q.target),
			Detail:  fmt.Sprintf("The cluster does not serve %s. Read the object with kubernetes_resource, as %s.", ref.APIVersion, version),
		}
	}
	resource.ConcealSecret(live)
	return live, nil
}

func (q query) notFound(ref object.Ref) error {
	if located, _, err := q.target.Locate(q, ref); err == nil {
		ref = located
	}
	return &resource.Problem{
		Summary: fmt.Sprintf("%s does not exist on %s", ref, q.target),
		Detail:  "Check the name, the namespace and the cluster. If a controller is about to make it, add an empty wait block. " + resource.TooEarly,
	}
}

// selection names the objects of a list in messages.
type selection struct {
	engine.Selection
	// limit is 0 for all of them.
	limit int
}

func (s selection) String() string { return "the " + s.Kind + " objects" }

// all returns the selected objects. With a wait, they all met the goal in one list.
func (q query) all(s selection) ([]object.Object, error) {
	// passed has the versions that a wait let through. It knows excuses that the goal alone does not.
	passed := map[string]string{}
	var hindrance error
	for {
		objects, err := q.list(s)
		unmet := slices.DeleteFunc(slices.Clone(objects), func(o object.Object) bool {
			version, awaited := passed[o.UID()]
			return awaited && version == o.ResourceVersion() || q.goal.Judge(o).State == readiness.Ready
		})
		switch {
		case err != nil && q.Err() != nil && hindrance != nil:
			return nil, q.neverCame(s, hindrance)
		case err != nil && (!q.waits || !cluster.IsUnserved(err)):
			return nil, resource.Failure("list", s, q.target, err)
		case !q.waits || len(objects) > 0 && len(unmet) == 0:
			return objects, nil
		case len(objects) == 0:
			hindrance = cmp.Or(err, errors.New("none matches"))
		default:
			if hindrance = q.await(unmet, passed); hindrance == nil {
				continue
			} else if !errors.Is(hindrance, errLeaving) {
				return nil, hindrance
			}
		}
		cluster.Sleep(q, pollInterval)
	}
}

func (q query) list(s selection) ([]object.Object, error) {
	s.PageSize = s.limit
	var objects []object.Object
	for o, err := range q.target.List(q, s.Selection) {
		if err != nil {
			return nil, err
		}
		resource.ConcealSecret(o)
		if objects = append(objects, o); len(objects) == s.limit {
			break
		}
	}
	return objects, nil
}

var errLeaving = errors.New("is being deleted")

// await waits for each object. One that leaves is no failure: the next list will lack it.
func (q query) await(objects []object.Object, passed map[string]string) error {
	for _, o := range objects {
		last, err := q.target.Wait(q, o, q.goal)
		if err == nil {
			passed[last.UID()] = last.ResourceVersion()
			continue
		}
		if now, unread := q.target.Get(q, o.Ref()); unread == nil && (now.UID() != o.UID() || readiness.Deleting(now)) {
			return fmt.Errorf("%s %w", o.Ref(), errLeaving)
		}
		return resource.WaitFailure(o.Ref(), q.target, err, skipWait)
	}
	return nil
}

func (q query) neverCame(what fmt.Stringer, cause error) error {
	if errors.Is(q.Err(), context.Canceled) {
		return resource.Failure("wait for", what, q.target, q.Err())
	}
	return &resource.Problem{
		Summary: fmt.Sprintf("Gave up waiting for %s on %s", what, q.target),
		Detail:  fmt.Sprintf("At the last look, %v.\n\nCheck the arguments, or allow longer in the timeouts block.", cause),
	}
}
