package resource

import (
	"cmp"
	"errors"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/value"
)

// Create implements Managed.
func (l Lifecycle) Create(call *Call, planned Instance, config value.Object) (Instance, error) {
	target, err := call.Connect(planned.State)
	if err != nil {
		return Instance{}, err
	}
	options := l.Options(planned.State)
	call, cancel := call.Within(options.timeout(planned.State, Creating))
	defer cancel()

	desired, err := l.declared(l.Fill(planned.State, nil), planned.State)
	if err != nil {
		return Instance{}, err
	}
	desired = engine.WithGeneratedName(desired)
	ref := desired.Ref()
	hidden, err := l.Hidden(config)
	if err != nil {
		return Instance{}, err
	}
	memory := Memory{Hidden: Conceal(ref, hidden)}
	// Asked beside the write, the cluster's identity costs no round trip.
	go target.Client().Identity(call) //nolint:errcheck // Record asks again.
	result, err := target.Create(call, engine.Creation{
		Owner: options.Owner, Desired: desired, Hidden: hidden, Provided: options.Provided,
		Patience: Patience(planned.State, Creating),
	})
	if lost, ok := errors.AsType[*engine.UnconfirmedError](err); ok {
		return l.unconfirmed(target, planned.State, desired, memory, lost)
	} else if err != nil {
		return Instance{}, l.explain(call, "create", planned.State, ref, target, err)
	}
	if dropped := l.verify(target, planned.State, nil, desired, &result); dropped != nil {
		instance, _ := l.conclude(call, target, planned.State, result, Options{}, memory)
		return instance, dropped
	}
	instance, err := l.conclude(call, target, planned.State, result, options, memory)
	if err == nil && options.Companion != nil {
		if _, err = target.WaitFor(call, *options.Companion, readiness.Goal{}); err != nil {
			err = WaitFailure(*options.Companion, target, err, options.SkipWait)
		}
	}
	return instance, err
}

// conclude waits for a written object. Whatever the wait gives, the state shows the write.
func (l Lifecycle) conclude(call *Call, target *Target, planned value.Object, result engine.Result, options Options, memory Memory) (Instance, error) {
	live, ref := result.Object, result.Object.Ref()
	ConcealSecret(live)
	call.ServerWarnings(ref, result.Warnings)
	memory.Cluster, memory.Baseline = target.Record(call, memory.Cluster, ref.Namespace), result.Baseline
	var err error
	if !options.Goal.IsZero() {
		live, err = target.Wait(call, live, options.Goal)
	}
	if memory.Unready = err != nil; memory.Unready {
		err = call.AfterWait(ref, target, err, options.SkipWait)
	}
	return Instance{l.Fill(planned, withoutHidden(live, memory.Hidden)), memory.Private()}, err
}

// Update implements Managed.
func (l Lifecycle) Update(call *Call, prior, planned Instance, config value.Object) (Instance, error) {
	memory, err := Recall(planned.Private)
	if err != nil {
		return prior, err
	}
	switch memory.Intent {
	case spent:
		return leaveSpent(planned, memory), nil
	case rebuild, claim, confirm, exchange:
		return l.resume(call, prior, planned, config, memory)
	default:
		return l.update(call, prior, planned.State, config, memory)
	}
}

func (l Lifecycle) update(call *Call, prior Instance, planned, config value.Object, memory Memory) (Instance, error) {
	target, err := call.Connect(planned)
	if err != nil {
		return prior, err
	}
	change := l.change(prior.State, planned, &memory)
	options := l.options(planned, memory)
	call, cancel := call.Within(options.timeout(planned, Updating))
	defer cancel()

	ref, _ := l.Holds(prior.State)
	if change.UID == "" {
		if change.UID, err = findUID(call, target, ref); err != nil {
			return prior, err
		}
	}
	change.Live, _ = target.recall(change.UID)
	if err := l.describe(&change, prior.State, planned, config, &memory); err != nil {
		return prior, err
	}
	result, err := target.Update(call, change)
	if errors.Is(err, engine.ErrGone) {
		return prior, goneSincePlan(ref, target)
	} else if err != nil {
		return afterFailedUpdate(prior, change, options), l.explain(call, "update", planned, ref, target, err)
	}
	dropped := l.verify(target, planned, change.Previous, change.Desired, &result)
	// An update that changes only the state has nothing new to wait for.
	idle := value.Equal(change.Previous, change.Desired) && change.Hidden == nil && value.Equal(options.Goal, l.Options(prior.State).Goal)
	if dropped != nil || (idle || !options.GoalOnUpdate) && !memory.Unready {
		options.Goal = readiness.Goal{}
	}
	memory.Refreshed, memory.Contested, memory.Adopted = Unrefreshed, nil, false
	instance, err := l.conclude(call, target, planned, result, options, memory)
	return instance, cmp.Or(dropped, err)
}

// describe fills in both sides of a change.
func (l Lifecycle) describe(change *engine.Change, prior, planned, config value.Object, memory *Memory) (err error) {
	if change.Previous, err = l.declared(l.declaration(prior, config, *memory), prior); err != nil {
		return err
	}
	// What the plan leaves to the server is no part of the change.
	if change.Desired, err = l.declared(l.Fill(planned, change.Previous), prior); err != nil {
		return err
	}
	hidden, err := l.Hidden(config)
	// Input that is not due is in the cluster, which may quote it.
	outline := Conceal(change.Desired.Ref(), hidden)
	if hiddenDue(prior, planned, hidden, *memory) {
		change.Hidden, change.WasHidden = hidden, memory.Hidden
		memory.Hidden, memory.Resend = outline, false
	}
	return err
}

// findUID serves a manifest of hashicorp/kubernetes, whose state has no uid until it is refreshed.
func findUID(call *Call, target *Target, ref object.Ref) (string, error) {
	live, err := target.Get(call, ref)
	if err != nil {
		return "", Failure("read", ref, target, err)
	}
	return live.UID(), nil
}
