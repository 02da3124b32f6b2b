package bundle

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/resource"
)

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
		return r.update(k, desired, exists.Live)
	}
	return result, err
}

func (r *run) create(desired object.Object) (engine.Result, error) {
	return r.target.Create(r.writing, engine.Creation{Owner: owner, Desired: desired, Patience: r.patience()})
}

func (r *run) patience() time.Duration {
	return resource.Patience(r.arguments, resource.Creating)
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
		if time.Since(began) > r.patience() {
			return nil, fmt.Errorf("the cluster serves it as %s, and not as %s: change the API version", live.Text("apiVersion"), ref.APIVersion)
		}
		if live, err = r.target.Get(r.call, ref); err != nil || live.UID() != uid {
			return nil, cmp.Or(err, engine.ErrGone)
		}
	}
	return live, nil
}
