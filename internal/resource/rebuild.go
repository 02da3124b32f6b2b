package resource

import (
	"errors"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/value"
)

// resume applies an update whose plan had a special intent: one that was
// shown before the cluster, or the object's name, was known.
func (l Lifecycle) resume(call *Call, prior, planned Instance, config value.Object, memory Memory) (Instance, error) {
	if memory.Intent == confirm {
		return l.confirm(call, prior, planned.State, memory)
	}
	declared, _ := l.Object(planned.State)
	if err := refusePlaceholders(declared); err != nil {
		return prior, err
	}
	switch memory.Intent {
	case claim:
		if claimed, found, err := l.claim(call, prior, planned.State, config); found || err != nil {
			return claimed, err
		}
	case exchange:
		// The plan reached the new cluster, and the old object goes only if it is still the state's.
		if err := l.Delete(call, prior); err != nil {
			return prior, err
		}
	default:
	}
	created, err := l.Create(call, planned, config)
	if created.State == nil {
		return prior, err
	}
	return created, err
}

// confirm records that the object is where it was. It sends nothing.
func (l Lifecycle) confirm(call *Call, prior Instance, planned value.Object, memory Memory) (Instance, error) {
	target, err := call.Connect(planned)
	if err != nil {
		return prior, err
	}
	ref, uid := l.Holds(prior.State)
	live, _ := target.recall(uid)
	if live == nil {
		if live, err = target.Get(call, ref); err != nil {
			return prior, Failure("read", ref, target, err)
		}
	}
	if live == nil || uid != "" && live.UID() != uid {
		return prior, goneSincePlan(ref, target)
	}
	memory.Refreshed, memory.Intent = Unrefreshed, ""
	return l.conclude(call, target, planned, engine.Result{Object: live, Baseline: memory.Baseline}, Options{}, memory)
}

// claim imports and updates the object that stands where the state's was,
// such as one that every new cluster has.
func (l Lifecycle) claim(call *Call, prior Instance, planned, config value.Object) (claimed Instance, found bool, err error) {
	target, err := call.Connect(planned)
	if err != nil {
		return prior, false, err
	}
	ref, _ := l.Holds(prior.State)
	live, err := target.Get(call, ref)
	if err != nil {
		return prior, false, Failure("read", ref, target, err)
	}
	if live == nil || readiness.Deleting(live) {
		return prior, false, nil
	}
	adopted := l.Adoption(call, target, live)
	memory, recallErr := Recall(adopted.Private)
	claimed, err = l.update(call, adopted, planned, config, memory)
	if err = errors.Join(recallErr, err); err != nil && value.Equal(claimed.State, adopted.State) {
		return prior, true, err
	}
	return claimed, true, err
}
