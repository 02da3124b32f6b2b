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
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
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
	call, cancel := within(call, config, resource.Creating)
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
	call, cancel := within(call, config, resource.Updating)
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
		Fleeting: k.groupKind() == "Job.batch" && live.Get("spec", "ttlSecondsAfterFinished") != nil,
	}
	if m.origin != writeOnly {
		written.Baseline = result.Baseline
	}
	r.Records[k] = written
	watch.add(written, live)
	return nil
}

// refused reports whether a write certainly changed nothing.
func refused(err error) bool {
	_, exists := errors.AsType[*engine.ExistsError](err)
	_, ours := errors.AsType[*resource.Problem](err)
	return exists || ours || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err)
}

// write creates or updates an object. A new one costs one request, since the
// create itself finds out whether the name is taken.
func (r *run) write(k key, m *member, live object.Object) (engine.Result, error) {
	desired := stamp{titleOf(r.arguments), r.instance}.on(m.object)
	if live != nil && !readiness.Deleting(live) {
		if result, err := r.update(k, desired, live); !errors.Is(err, engine.ErrGone) {
			return result, err
		}
	}
	result, err := r.create(desired)
	if exists, ok := errors.AsType[*engine.ExistsError](err); ok && r.mayTake(exists.Live) {
		resource.ConcealSecret(exists.Live)
		return r.update(k, desired, exists.Live)
	}
	return result, err
}

func (r *run) create(desired object.Object) (engine.Result, error) {
	return r.target.Create(r.writing, engine.Creation{Owner: owner, Desired: desired, Patience: r.patience()})
}

func (r *run) patience() time.Duration {
	return cmp.Or(resource.Timeout(r.arguments, resource.Creating), resource.DefaultPatience)
}

func (r *run) mayTake(live object.Object) bool {
	mark := stampOf(live)
	earlier := r.creating && mark.instance != "" && mark.name == titleOf(r.arguments)
	return live.UID() != "" && (r.stamped(live) || earlier || mark.instance == released || r.arguments["adopt"] == true)
}

// update deletes an object only if the catalog calls a changed field immutable,
// the server refuses the update, and the server finds no fault in the new object.
func (r *run) update(k key, desired, live object.Object) (engine.Result, error) {
	live, err := r.inVersionOf(desired, live)
	if err != nil {
		return engine.Result{}, err
	}
	s := stepTo(desired, live, nil)
	result, err := r.target.Update(r.writing, s.Change)
	// The refusal of an admission policy names no field.
	if len(s.immutable) == 0 || !apierrors.IsInvalid(err) || len(engine.Causes(err)) == 0 {
		return result, err
	}
	if err := refuseRecreation(k, s); err != nil {
		return result, err
	}
	if invalid := r.target.CheckCreate(r.call, engine.Creation{Owner: owner, Desired: desired}).Invalid; invalid != nil {
		return result, invalid
	}
	deletion := r.deletionOf(live)
	if engine.KeepsDependents(s.Previous, s.immutable) {
		deletion.Propagation = "Orphan"
	}
	if err := r.target.Delete(r.call, deletion); err != nil {
		return result, err
	}
	r.warn(fmt.Sprintf("%s was deleted and created again", k), listOf(s.immutable)+" cannot change in place.")
	return r.create(desired)
}

// inVersionOf reads the object again if it was seen before its new API version was served.
func (r *run) inVersionOf(desired, live object.Object) (_ object.Object, err error) {
	ref, uid := desired.Ref(), live.UID()
	for began := time.Now(); live.Text("apiVersion") != ref.APIVersion; time.Sleep(100 * time.Millisecond) {
		if _, err := r.target.Resolve(r.call, ref); err != nil && time.Since(began) > r.patience() {
			return nil, err
		}
		if live, err = r.target.Get(r.call, ref); err != nil || live.UID() != uid {
			return nil, cmp.Or(err, engine.ErrGone)
		}
	}
	return live, nil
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
