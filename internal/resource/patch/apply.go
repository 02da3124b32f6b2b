package patch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// Create implements resource.Managed.
func (l lifecycle) Create(call *resource.Call, planned resource.Instance, _ value.Object) (resource.Instance, error) {
	target, err := call.Connect(planned.State)
	if err != nil {
		return resource.Instance{}, err
	}
	call, cancel := call.WithinTimeout(planned.State, resource.Creating)
	defer cancel()
	ref := l.partial(planned.State).Ref()
	live, err := target.Get(call, ref)
	if err != nil {
		return resource.Instance{}, resource.Failure("patch", ref, target, err)
	}
	if live == nil {
		if live, err = await(call, target, ref, resource.Patience(planned.State, resource.Creating)); err != nil {
			return resource.Instance{}, err
		}
	}
	return l.write(call, target, record{undo: engine.NewUndo()}, planned.State, nil, live)
}

// Update implements resource.Managed.
func (l lifecycle) Update(call *resource.Call, prior, planned resource.Instance, _ value.Object) (resource.Instance, error) {
	r, err := recall(prior)
	if err != nil {
		return prior, err
	}
	target, err := call.Connect(planned.State)
	if err != nil {
		return prior, err
	}
	call, cancel := call.WithinTimeout(planned.State, resource.Updating)
	defer cancel()
	ref := l.partial(planned.State).Ref()
	live, err := target.Get(call, ref)
	if err != nil {
		return prior, resource.Failure("patch", ref, target, err)
	}
	keepsCluster := value.Text(prior.State[resource.ClusterArgument]) == value.Text(planned.State[resource.ClusterArgument])
	moves := !keepsCluster || !ref.Same(l.partial(prior.State).Ref())
	if r.isOn(live) && (r.undo.ID != "" || !moves) {
		before := l.own(&r, prior.State, live)
		return l.write(call, target, r, planned.State, before, live)
	}

	if keepsCluster {
		rebuilt, err := r.guard(call, target, ref, live)
		if err != nil {
			return prior, err
		}
		if live == nil && !rebuilt && l.outlivesTarget() && value.Equal(l.partial(prior.State), l.partial(planned.State)) {
			warnOfAbsence(call, ref, target)
			r.memory.Refreshed = resource.Unrefreshed
			return r.instance(planned.State), nil
		}
	}
	if live == nil {
		if live, err = await(call, target, ref, resource.Patience(planned.State, resource.Updating)); err != nil {
			return prior, err
		}
	}
	// The old target is restored only once the new one is found, so a misspelt name undoes nothing.
	if moves {
		if err := l.Delete(call, prior); err != nil {
			return prior, err
		}
	}
	fresh := engine.NewUndo()
	fresh.ID = cmp.Or(r.undo.ID, fresh.ID)
	written, err := l.write(call, target, record{undo: fresh}, planned.State, nil, live)
	if written.State == nil {
		return prior, err
	}
	return written, err
}

// await waits for a target that does not exist yet.
func await(call *resource.Call, target *resource.Target, ref object.Ref, limit time.Duration) (object.Object, error) {
	call, cancel := call.Within(limit)
	defer cancel()
	live, err := target.WaitFor(call, ref, readiness.Goal{})
	if wait, ok := errors.AsType[*engine.WaitError](err); ok {
		return nil, &resource.Problem{
			Summary: fmt.Sprintf("%s on %s", wait.Summary, target),
			Detail: wait.Cause + "\n\nA patch never creates its target. Check the name and the namespace. " +
				"If something else is to make it, name that in depends_on, or allow longer in the timeouts block.",
		}
	} else if err != nil {
		return nil, resource.Failure("wait for", ref, target, err)
	}
	return live, nil
}

// write applies the planned patch and waits. before is the state of the patch
// on this same object, if it has one. Beside an error, the instance keeps the
// originals of whatever may have been written.
func (l lifecycle) write(call *resource.Call, target *resource.Target, r record, planned, before value.Object, live object.Object) (resource.Instance, error) {
	resource.ConcealSecret(live)
	ref := live.Ref()
	patch := l.options(planned)
	patch.Desired, patch.Undo, patch.Live = resource.ResolvePlaceholders(l.partial(planned), live), r.undo, live
	var result engine.Patched
	err := l.fits(planned, live)
	if version := patch.Desired.Text("apiVersion"); version != ref.APIVersion {
		err = fmt.Errorf("the cluster serves it as %s, and not as %s: change the API version", ref.APIVersion, version)
	}
	r.memory.Cluster, r.memory.Refreshed = target.Record(call, r.memory.Cluster, ref.Namespace), resource.Unrefreshed
	if err == nil {
		result, err = target.Patch(call, patch)
		r.undo = result.Undo
	}
	if err != nil {
		r.memory.Unready = r.memory.Unready || result.Sent
		switch {
		case before != nil:
			return r.instance(before), explain(ref, target, err)
		case result.Sent:
			return r.instance(planned), explain(ref, target, err)
		}
		return resource.Instance{}, explain(ref, target, err)
	}
	report(call, ref, result)
	if wanted, _ := goal(planned); !wanted.IsZero() {
		_, err = target.Wait(call, result.Object, wanted)
	}
	if r.memory.Unready = err != nil; r.memory.Unready {
		err = call.AfterWait(ref, target, err, "remove the wait block")
	}
	return r.instance(planned), err
}

// Delete implements resource.Managed.
func (l lifecycle) Delete(call *resource.Call, prior resource.Instance) error {
	r, err := recall(prior)
	if err != nil {
		return err
	}
	target, err := call.Return(prior.State, r.memory)
	if err != nil {
		return err
	}
	call, cancel := call.WithinTimeout(prior.State, resource.Deleting)
	defer cancel()
	ref := l.partial(prior.State).Ref()
	live, err := target.Get(call, ref)
	if err != nil {
		return resource.Failure("restore", ref, target, err)
	}
	if !r.isOn(live) {
		// At another address, taking absence for success would lose the originals.
		if !target.Reaches(r.memory.Cluster) {
			_, err = r.guard(call, target, ref, live)
		}
		return err
	}
	l.own(&r, prior.State, live)
	result, err := target.Patch(call, engine.Patch{Manager: l.options(prior.State).Manager, Undo: r.undo, Live: live})
	if err != nil && !errors.Is(err, engine.ErrGone) {
		problem := resource.Failure("restore", ref, target, err)
		problem.Detail += "\n\nTo leave the object as it is, forget the patch with a removed block that has destroy = false."
		return problem
	}
	report(call, ref, result)
	return nil
}

func report(call *resource.Call, ref object.Ref, result engine.Patched) {
	call.ServerWarnings(ref, result.Warnings)
	if len(result.Overlaps) > 0 {
		call.Warn("The patch overwrote fields of "+ref.String()+" that another resource may declare",
			"%s\n\nIf both stay in the configuration, each will show the other's value as drift. Declare the field in only one, or list it in the other's ignore_changes.",
			(&engine.OverlapError{Overlaps: slices.Compact(result.Overlaps)}).Error())
	}
}

func explain(ref object.Ref, target *resource.Target, err error) *resource.Problem {
	problem := resource.Failure("patch", ref, target, err)
	if overlap, ok := errors.AsType[*engine.OverlapError](err); ok {
		remedy := "To overwrite that, set force = true. Destroying the resource puts it back."
		if slices.ContainsFunc(overlap.Overlaps, func(o engine.Overlap) bool { return o.Patch }) {
			remedy = "Two patches cannot give one field different values. Take it out of one of them. If the other is in no configuration any more, apply this one with -replace=ADDRESS."
		}
		problem.Detail = overlap.Error() + "\n\n" + remedy
	} else if errors.Is(err, engine.ErrGone) {
		problem.Detail = "It was deleted during the apply.\n\nApply again once it is back."
	}
	return problem
}
