package patch

import (
	"fmt"
	"maps"
	"sync"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// refreshed has the ID of each patch that this process has refreshed, so that
// its plan need not look for the target again.
var refreshed sync.Map

// Read implements resource.Managed.
func (l lifecycle) Read(call *resource.Call, current resource.Instance) (resource.Instance, error) {
	state := current.State
	r, err := recall(current)
	if err != nil {
		return current, err
	}
	target, err := call.Revisit(state, &r.memory)
	if target == nil {
		return r.instance(state), err
	}
	call, cancel := call.WithinTimeout(state, resource.Reading)
	defer cancel()

	ref := l.partial(state).Ref()
	live, err := target.Read(call, ref)
	if err != nil {
		return current, resource.Failure("read", ref, target, err)
	}
	r.memory.Refreshed = resource.Sighted
	if r.isOn(live) {
		state = l.refresh(&r, l.own(&r, state, live), live)
		r.memory.Cluster = target.Record(call, r.memory.Cluster, live.Ref().Namespace)
	} else {
		rebuilt, err := r.guard(call, target, ref, live)
		if err != nil {
			return current, err
		}
		// The originals went with the old object, so a new one is patched afresh.
		if live != nil || rebuilt || !l.outlivesTarget() {
			return resource.Instance{}, nil
		}
		warnOfAbsence(call, ref, target)
		if r.undo.ID == "" {
			r.undo = engine.NewUndo()
		}
	}
	refreshed.Store(r.undo.ID, nil)
	return r.instance(state), nil
}

func warnOfAbsence(call *resource.Call, ref object.Ref, target *resource.Target) {
	call.Warn(fmt.Sprintf("%s is gone from %s", ref, target),
		"The patch is applied again by the first run that finds it. If it is gone for good, remove the %s from the configuration.", call.TypeName)
}

func (l lifecycle) refresh(r *record, state value.Object, live object.Object) value.Object {
	if wanted, _ := goal(state); r.memory.Unready && !wanted.IsZero() {
		r.memory.Unready = wanted.Judge(live).State != readiness.Ready
	}
	declared := l.partial(state)
	// Another version's fields cannot be compared with the declared ones.
	if live.Text("apiVersion") != declared.Text("apiVersion") {
		return state
	}
	if drift := engine.PatchDrift(declared, live, r.undo); len(drift) > 0 {
		return l.show(state, declared, drift, live)
	}
	return state
}

// Plan implements resource.Managed. It never asks for a replacement: an update
// can move a patch to another target, also one that is not known yet.
func (l lifecycle) Plan(call *resource.Call, prior resource.Instance, config value.Object) (resource.Plan, error) {
	r, err := recall(prior)
	if err != nil {
		return resource.Plan{}, err
	}
	target, err := call.TryConnect(config)
	if err != nil {
		return resource.Plan{}, err
	}
	call, cancel := call.WithinTimeout(config, resource.Reading)
	defer cancel()

	draft := l.draft(config, prior.State)
	value.Put(draft, undoName, prior.State[undoName])
	plan := resource.Plan{Instance: resource.Instance{State: draft, Private: r.memory.Private()}}
	// After a blind refresh, only the apply can tell which cluster this is.
	if target != nil && !r.memory.Unready && !r.wasBlind() && value.Equal(draft, prior.State) {
		if stands, err := l.stands(call, target, r, draft); stands || err != nil {
			return plan, err
		}
	}
	plan.State = maps.Clone(draft)
	plan.State[undoName] = value.Unknown{}
	if target != nil && !call.Applying.Load() {
		l.check(call, target, r, draft)
	}
	return plan, nil
}

// stands reports whether the patched object is still there, for a plan that had no refresh.
func (l lifecycle) stands(call *resource.Call, target *resource.Target, r record, state value.Object) (bool, error) {
	if _, done := refreshed.Load(r.undo.ID); done {
		return true, nil
	}
	ref := l.partial(state).Ref()
	live, err := target.Read(call, ref)
	if err != nil {
		return false, resource.Failure("read", ref, target, err)
	}
	if r.isOn(live) {
		return true, nil
	}
	rebuilt, err := r.guard(call, target, ref, live)
	return live == nil && !rebuilt && l.outlivesTarget(), err
}

// check warns of a patch that the target would refuse as it is now.
func (l lifecycle) check(call *resource.Call, target *resource.Target, r record, draft value.Object) {
	patch := l.options(draft)
	patch.Desired = l.partial(draft)
	if patch.Desired == nil || !value.IsKnown(map[string]any(patch.Desired)) || value.IsUnknown(draft["force"]) || value.IsUnknown(draft[managerArgument]) {
		return
	}
	ref := patch.Desired.Ref()
	// Whatever keeps the target from being read may be gone by the apply.
	if patch.Live, _ = target.Read(call, ref); patch.Live == nil {
		return
	}
	patch.Desired = resource.ResolvePlaceholders(patch.Desired, patch.Live)
	if patch.Undo = r.undo; r.undo.UID != patch.Live.UID() {
		patch.Undo = engine.NewUndo()
	}
	forecast := target.CheckPatch(call, patch)
	call.ServerWarnings(ref, forecast.Warnings)
	if forecast.Doubt != nil {
		call.Warnings = append(call.Warnings, resource.Doubt(patchOf(ref), target, explain(ref, target, forecast.Doubt)))
	}
}
