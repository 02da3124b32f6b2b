package resource

import (
	"fmt"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/value"
)

// planning is the plan of an object that is in the state.
//
// Terraform plans twice: for the user, and again during the apply, when more is
// known. The second plan may only fill in what the first left unknown, and
// cannot turn an update into a replacement.
type planning struct {
	Lifecycle
	call          *Call
	config, prior value.Object
	memory        Memory
	ref           object.Ref
	uid           string
	// target is nil while the connection is unknown.
	target *Target
	// live is set if the object has been found in target.
	live object.Object
	// refreshed is set if this process refreshed the object in target.
	refreshed bool
	// missing is set if target lacks the object.
	missing *vacancy

	draft             value.Object
	previous, desired object.Object
	hiddenDue         bool
}

// vacancy is what a cluster has in place of the state's object.
type vacancy struct {
	cluster  standing
	namesake bool
}

// Plan implements Managed.
func (l Lifecycle) Plan(call *Call, prior Instance, config value.Object) (Plan, error) {
	memory, err := Recall(prior.Private)
	if err != nil {
		return Plan{}, err
	}
	target, err := call.TryConnect(config)
	if err != nil {
		return Plan{}, err
	}
	call, cancel := call.Within(l.Options(config).timeout(config, Reading))
	defer cancel()
	config = l.planDefaults(config, call.Defaults)
	if prior.State == nil {
		// The delete of a replacement is given this plan's private state. Terraform withholds a tainted object's own.
		if memory.Cluster == nil && target != nil {
			memory.Cluster = target.address()
		}
		plan := Plan{Instance: Instance{l.DraftNew(config, nil), memory.Private()}}
		l.announce(call, plan.State)
		return plan, l.checkCreate(call, target, plan.State, config)
	}

	memory.Intent = ""
	p := &planning{Lifecycle: l, call: call, config: config, prior: prior.State, memory: memory, target: target}
	p.ref, p.uid = l.Holds(p.prior)
	if target != nil {
		p.live, p.refreshed = target.recall(p.uid)
	}
	p.draft = l.Draft(config, p.prior, &p.memory)
	if p.previous, err = l.declared(l.declaration(p.prior, config, memory), p.prior); err != nil {
		return Plan{}, err
	}
	if p.desired, err = l.declared(p.draft, p.prior); err != nil {
		return Plan{}, err
	}
	hidden, err := l.Hidden(config)
	if err != nil {
		return Plan{}, err
	}
	p.hiddenDue = hiddenDue(p.prior, config, hidden, memory)
	plan, err := p.decide()
	plan.Private = p.memory.Private()
	return plan, err
}

func (p *planning) decide() (Plan, error) {
	moves, err := p.changesCluster()
	if err == nil && !moves {
		err = p.find()
	}
	if err != nil {
		return Plan{}, err
	}
	if plan, decided, err := p.replacement(moves); decided || err != nil {
		return plan, err
	}
	if p.target == nil {
		// The apply may find this same object, or a new cluster without it.
		either, _ := value.Either(p.DraftWrite(p.draft, p.prior, &p.memory), p.DraftNew(p.config, p.prior)).(value.Object)
		return planOf(either), nil
	}
	if p.missing != nil {
		return p.rebuild()
	}
	if !p.writes() && p.memory.Refreshed == Blind {
		// "No change" would skip the apply, and leave a later run to think that it too may be replacing the cluster.
		p.memory.Intent = confirm
		p.target.remember(p.live)
		return planOf(p.DraftWrite(p.draft, p.prior, &p.memory)), nil
	}
	if !p.writes() {
		if !value.Equal(p.draft, p.prior) {
			p.target.remember(p.live)
		}
		return planOf(p.draft), nil
	}
	if p.mayBeSecond() {
		p.target.remember(p.live)
		return planOf(p.DraftWrite(p.draft, p.prior, &p.memory)), nil
	}
	return planOf(p.DraftWrite(p.draft, p.prior, &p.memory)), p.checkUpdate()
}

func planOf(state value.Object) Plan { return Plan{Instance: Instance{State: state}} }

// mayBeSecond reports whether this can be the plan that is made during an
// apply. With -refresh=false a first plan can look the same.
func (p *planning) mayBeSecond() bool {
	if p.target == nil || p.call.refreshing.Load() || !value.IsKnown(p.config) {
		return false
	}
	return p.memory.Refreshed != Unrefreshed || p.call.Applying.Load()
}

// find looks for the state's object, unless a refresh just did. Without that,
// a second plan would answer "no change" in a new cluster, and nothing would be created.
func (p *planning) find() error {
	if p.target == nil || p.refreshed || p.live != nil {
		return nil
	}
	live, err := p.target.Read(p.call, p.ref)
	if err != nil {
		return Failure("read", p.ref, p.target, err)
	}
	if live != nil && (p.uid == "" || live.UID() == p.uid) {
		p.live = live
		return nil
	}
	found, err := p.target.judge(p.call, Absence{
		What: p.ref, Namespace: p.ref.Namespace, Was: p.memory.Cluster, Namesake: live != nil, Replacing: p.memory.Refreshed == Blind,
	})
	p.missing = &vacancy{cluster: found, namesake: live != nil}
	return err
}

func goneSincePlan(ref object.Ref, target *Target) error {
	return &Problem{
		Summary: fmt.Sprintf("%s is gone from %s", ref, target),
		Detail:  "It was deleted, or deleted and made again, after it was last refreshed. Nothing was changed.\n\nPlan again, with a refresh.",
	}
}

// rebuild plans to create the state's object where it is missing.
func (p *planning) rebuild() (Plan, error) {
	if plan, stays := p.staysSpent(); stays {
		return plan, nil
	}
	if p.missing.cluster == sameCluster && p.memory.Refreshed == Sighted {
		return Plan{}, goneSincePlan(p.ref, p.target)
	}
	p.memory.Intent = rebuild
	if p.missing.namesake && p.missing.cluster != presumedSuccessor {
		p.memory.Intent = claim
	}
	return planOf(p.DraftNew(p.config, p.prior)), nil
}

// writes reports whether the apply has anything to send or to wait for.
func (p *planning) writes() bool {
	return p.hiddenDue || p.memory.Unready || p.desired == nil || !value.Equal(p.previous, p.desired) ||
		p.Options(p.prior).Owner.Manager != p.Options(p.draft).Owner.Manager
}

// change is the write from one declaration to the next.
func (l Lifecycle) change(prior, planned value.Object, memory *Memory) engine.Change {
	before := l.Options(prior).Owner.Manager
	renamed := before != l.Options(planned).Owner.Manager
	if renamed {
		memory.Predecessors = appendNew(memory.Predecessors, before)
	}
	_, uid := l.Holds(prior)
	return engine.Change{Owner: l.options(planned, *memory).Owner, UID: uid, Baseline: memory.Baseline, Contested: memory.Contested, Renamed: renamed}
}
