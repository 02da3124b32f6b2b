package bundle

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// run is one apply or delete.
type run struct {
	call      *resource.Call
	target    *resource.Target
	arguments value.Object
	in        *input
	// objects is the value of `objects` once the run has succeeded.
	objects value.Object
	seen    sightings
	// creating lets the run take objects from earlier instances of its name.
	creating bool
	// writing is the context of creates and updates, which a failed wait cuts short.
	writing context.Context //nolint:containedctx // A run is one call.

	// mu guards the ledger and the call's warnings while work is under way.
	mu sync.Mutex
	*ledger
}

// Create implements resource.Managed.
func (b *bundle) Create(call *resource.Call, planned resource.Instance, config value.Object) (resource.Instance, error) {
	target, err := call.Connect(planned.State)
	if err != nil {
		return resource.Instance{}, err
	}
	seat := b.sit(target, titleOf(config))
	defer seat.Unlock()
	call, cancel := call.WithinTimeout(config, resource.Creating)
	defer cancel()

	r := &run{call: call, target: target, arguments: planned.State, creating: true, ledger: seat.inherit()}
	r.Salt = rand.Text()
	// Asked beside the writes, the cluster's identity costs no round trip.
	go target.Client().Identity(call) //nolint:errcheck // Record asks again.
	if err = b.prepare(r, config); err == nil {
		seat.occupant = wanted(sortedKeys(r.in.members))
		err = r.apply(false)
	}
	switch {
	case err == nil:
		return r.close(planned.State, applied), nil
	case len(r.Records) == 0:
		return resource.Instance{}, err
	}
	return r.close(planned.State, unfinished), err
}

// Update implements resource.Managed. After a failure the state has its old
// arguments, so that the next plan still shows their change.
func (b *bundle) Update(call *resource.Call, prior, planned resource.Instance, config value.Object) (resource.Instance, error) {
	l, err := openLedger(prior)
	if err != nil {
		return prior, err
	}
	target, err := call.Connect(planned.State)
	if err != nil {
		return prior, err
	}
	call, cancel := call.WithinTimeout(config, resource.Updating)
	defer cancel()

	r := &run{call: call, target: target, arguments: planned.State, ledger: l}
	r.Salt = cmp.Or(r.Salt, rand.Text())
	if err := b.prepare(r, config); err != nil {
		return prior, err
	}
	if err := r.apply(!waits(prior.State)); err != nil {
		return r.close(prior.State, unfinished), err
	}
	return r.close(planned.State, applied), nil
}

// prepare makes every check that comes before the first write.
func (b *bundle) prepare(r *run, config value.Object) (err error) {
	if r.in, err = b.read(r.call, config); err != nil {
		return err
	}
	r.objects = r.in.digests(r.Salt)
	if err := r.checkPlan(); err != nil {
		return err
	}
	if r.seen, err = r.survey(r.call, r.target, r.in); err != nil {
		return err
	}
	rebuilt, err := r.guard(r.call, r.target, titleOf(config), r.seen, r.Refreshed == resource.Blind)
	if err != nil {
		return err
	}
	keys := sortedKeys(r.in.members)
	if err := refuseRenames(r.leaving(r.seen, wanted(keys)).doomed, r.additions(keys)); err != nil {
		return err
	}
	if !r.proves(r.seen) {
		r.Cluster = nil
	}
	r.forgetLost(r.seen, rebuilt)
	r.Refreshed = resource.Unrefreshed
	return nil
}

// checkPlan covers the moment between the second plan and the apply. Terraform compares the two plans.
func (r *run) checkPlan() error {
	planned, known := r.arguments["objects"].(value.Object)
	for _, side := range []value.Object{planned, r.objects} {
		for name := range side {
			if known && planned[name] != r.objects[name] && (!value.IsUnknown(planned[name]) || r.objects[name] == nil) {
				return &resource.Problem{
					Summary: fmt.Sprintf("The input of %s changed after the plan", titleOf(r.arguments)),
					Detail:  fmt.Sprintf("%s is not as it was planned. Nothing was changed.\n\nPlan again.", key(name)),
				}
			}
		}
	}
	return nil
}

// apply writes stage by stage, waits, and only then prunes, so that what still
// serves outlives a rollout that fails.
func (r *run) apply(waitForAll bool) error {
	watch := r.newWatch()
	defer func() { r.Cluster = r.target.Record(r.call, r.Cluster, r.home()) }()
	for _, keys := range inStages(sortedKeys(r.in.members), r.in.object) {
		if err := each(keys, writers, func(k key) error { return r.settle(k, watch, waitForAll) }); err != nil {
			return watch.abort(err)
		}
	}
	if err := watch.finish(); err != nil {
		return err
	}
	return r.prune()
}

// settle brings one object in line, and starts the wait for it.
func (r *run) settle(k key, watch *watch, waitAnyway bool) error {
	r.mu.Lock()
	old, live := r.Records[k], r.seen[k]
	r.mu.Unlock()
	if old != nil && old.shown == r.objects[string(k)] {
		if live != nil && (old.Unready || waitAnyway) {
			watch.add(old, live)
		}
		return nil
	}
	m := r.in.members[k]
	if old == nil {
		live = nil
	}
	result, err := r.write(k, m, live)
	r.mu.Lock()
	defer r.mu.Unlock()
	if err != nil {
		// A write that got no answer may have taken effect. The next refresh finds out.
		if _, unconfirmed := errors.AsType[*engine.UnconfirmedError](err); old == nil && unconfirmed {
			r.Records[k] = &record{shown: "none (unconfirmed)", APIVersion: m.object.Text("apiVersion"), Unready: waits(r.arguments)}
		} else if old != nil && !refused(err) {
			old.note("unconfirmed")
			old.Unready = waits(r.arguments)
		}
		return explain("apply", m, r.target, err)
	}
	live = result.Object
	resource.ConcealSecret(live)
	r.call.ServerWarnings(live.Ref(), result.Warnings)
	written := &record{
		shown: value.Text(r.objects[string(k)]), APIVersion: live.Text("apiVersion"), UID: live.UID(),
		Fleeting: catalog.Fleeting(live),
	}
	if m.origin != writeOnly {
		written.Baseline = result.Baseline
	}
	r.Records[k] = written
	watch.add(written, live)
	return nil
}

func (r *run) warn(summary string, lines ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.call.Warn(summary, "%s", strings.Join(lines, "\n"))
}

// additions returns those of the keys that have no record.
func (l *ledger) additions(keys []key) []key {
	return slices.DeleteFunc(slices.Clone(keys), func(k key) bool { return l.Records[k] != nil })
}
