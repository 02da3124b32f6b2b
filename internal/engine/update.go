package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
)

// exactAttempts is how often an apply insists on the version that it read. An
// object whose status never rests would otherwise never be written.
const exactAttempts = 4

// Change is the step from one declaration of an object to the next. Both are canonical.
type Change struct {
	Owner
	UID               string
	Previous, Desired object.Object
	// Hidden is merged over Desired when sent. WasHidden has the fields of the
	// last Hidden, with any values, so that those that are gone can be removed.
	Hidden, WasHidden object.Object
	Baseline          Baseline
	// Contested is what Contested returned for the drift that Previous shows.
	Contested []string
	// Renamed is set when the manager's name changes, so that ownership must pass even if nothing else does.
	Renamed bool
	// Live saves a read, if the caller has the object. It may be stale.
	Live object.Object
}

// ErrGone says that the object with the given uid no longer exists.
var ErrGone = errors.New("the object is gone")

// Conflict is a declared field that a controller has changed.
type Conflict struct {
	Path       object.Path
	Controller string
}

// ConflictError lists the fields that a write without Force may not take back.
type ConflictError struct {
	Conflicts []Conflict
}

func (e *ConflictError) Error() string {
	lines := make([]string, len(e.Conflicts))
	for i, c := range e.Conflicts {
		lines[i] = fmt.Sprintf("%s was changed by, and now belongs to, %q", c.Path, c.Controller)
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// Update makes the change, and no other, in one write to the object with that uid.
func (e *Engine) Update(ctx context.Context, c Change) (Result, error) {
	return e.update(ctx, c, false)
}

func (e *Engine) update(ctx context.Context, c Change, dryRun bool) (Result, error) {
	w, err := e.writer(ctx, c.Desired.Ref(), c.Owner)
	if err != nil {
		return Result{}, err
	}
	w.dryRun = dryRun
	live := c.Live
	for attempt := 1; ; attempt++ {
		if live.Text("apiVersion") != w.ref.APIVersion {
			if live, err = e.Get(ctx, w.ref); err != nil {
				return Result{}, err
			}
		}
		if live == nil || live.UID() != c.UID {
			return Result{}, ErrGone
		}
		result, err := w.change(ctx, c, live, attempt <= exactAttempts)
		if !isStale(err) || attempt > 5*exactAttempts {
			return result, err
		}
		live = nil
	}
}

// isStale reports whether the object changed or went away since it was read.
func isStale(err error) bool {
	status := statusOf(err)
	return apierrors.IsConflict(err) || apierrors.IsNotFound(err) ||
		len(status.Details.Causes) > 0 && status.Details.Causes[0].Field == "metadata.uid"
}

func (w *writer) change(ctx context.Context, c Change, live object.Object, exact bool) (Result, error) {
	drift := Drift(c.Previous, live, Comparison{Owner: c.Owner, Baseline: c.Baseline})
	m, target, claim := c.carryOver(live, drift)
	if len(m.conflicts) > 0 {
		return Result{}, &ConflictError{m.conflicts}
	}
	var err error
	switch {
	case equal(target, live) && (w.dryRun || !c.Renamed || c.holds(live)):
	case w.dryRun:
		// A dry run cannot move ownership first, and without that apply would be wrong.
		live, err = w.rewrite(ctx, live, target)
	default:
		live, err = w.write(ctx, c, live, m, target, claim, exact)
	}
	if err != nil {
		return Result{}, err
	}
	return Result{live, baselineAfter(c.Desired, live, c.Owner, drift), w.last.Warnings}, nil
}

func (w *writer) write(ctx context.Context, c Change, live object.Object, m *merger, target, claim object.Object, exact bool) (object.Object, error) {
	taken, err := w.takeOver(ctx, live, c.Owner)
	if err != nil {
		return nil, err
	}
	if taken != nil {
		live = taken
		m, target, claim = c.carryOver(live, nil)
	}
	// Apply cannot tell what is whose in an object that records no owners.
	if m.beyondApply || m.ownerless {
		return w.rewrite(ctx, live, target)
	}
	// With the uid in the body, apply cannot create the object anew.
	claim = claim.With(object.Path{"metadata", "uid"}, c.UID)
	if exact {
		claim = claim.With(object.Path{"metadata", "resourceVersion"}, live.ResourceVersion())
	}
	result, err := w.apply(ctx, claim)
	if cannotApply(err) {
		return w.rewrite(ctx, live, target)
	}
	return result, err
}

// carryOver returns the object that the change makes of live, and our part of it.
func (c Change) carryOver(live object.Object, drift []Difference) (m *merger, target, claim object.Object) {
	m = &merger{ownerless: len(managedFields(live)) == 0}
	if !c.Force {
		m.contested = append(Contested(drift), c.Contested...)
	}
	ref := live.Ref()
	result := m.merge(spot{
		previous: map[string]any(named(c.Previous.Overlay(c.WasHidden), ref)),
		desired:  map[string]any(named(c.Desired.Overlay(c.Hidden), ref)),
		live:     map[string]any(live),
		at:       rootOf(live, c.Owner),
		field:    &catalog.Field{Struct: bodyOf(ref)},
	})
	target, _ = result.target.(map[string]any)
	claim, _ = result.claim.(map[string]any)
	return m, target, claim
}

// holds reports whether there is no ownership to pass on to a renamed manager.
func (c Change) holds(live object.Object) bool {
	entries := managedFields(live)
	applier := func(names ...string) bool {
		return slices.ContainsFunc(entries, func(entry object.Object) bool {
			return entry.Text("operation") == "Apply" && slices.Contains(names, entry.Text("manager"))
		})
	}
	return applier(c.Manager) || !applier(c.Predecessors...)
}

// takeOver moves what we and our predecessors wrote without apply to our apply
// entry, so that apply can remove it. It returns nil if there is nothing to move.
func (w *writer) takeOver(ctx context.Context, live object.Object, owner Owner) (object.Object, error) {
	names := sets.New(owner.Predecessors...).Insert(owner.Manager)
	if !slices.ContainsFunc(managedFields(live), func(entry object.Object) bool {
		return entry.Text("operation") == "Update" && names.Has(entry.Text("manager"))
	}) {
		return nil, nil
	}
	patch, err := csaupgrade.UpgradeManagedFieldsPatch(&unstructured.Unstructured{Object: live}, names, owner.Manager)
	if err != nil || patch == nil {
		return nil, err
	}
	taken, err := w.send(ctx, http.MethodPatch, string(types.JSONPatchType), json.RawMessage(patch))
	if mayNotPatch(err) {
		return nil, nil
	}
	return taken, err
}
