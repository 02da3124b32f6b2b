package engine

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/object"
)

// patchAttempts bounds the retries on an object that others keep changing.
const patchAttempts = 100

// Patch is the wish to own some fields of an object that exists.
type Patch struct {
	// Desired is canonical, and partial. If it is nil, all of the patch is undone.
	Desired object.Object
	// Manager is "" for the patch's own.
	Manager string
	// Force overwrites values that belong to others, unless to another patch.
	Force bool
	// Undo is the record of the patch's earlier writes to this object.
	Undo Undo
	// Live is the object. It may be stale.
	Live object.Object
}

// Patched is what a patch did. Undo and Sent are true beside an error too.
type Patched struct {
	Object object.Object
	Undo   Undo
	// Sent is set if a write took effect, or may have.
	Sent bool
	// Overlaps are the overwritten fields that another resource may declare.
	Overlaps []Overlap
	Warnings []string
}

// Overlap is a field of a patch that another manager has set to something else.
type Overlap struct {
	Field, Manager string
	// Patch is set if that manager is another patch.
	Patch bool
}

func (o Overlap) String() string {
	if o.Patch {
		return fmt.Sprintf("%s is set to something else by another patch, %q", o.Field, o.Manager)
	}
	return fmt.Sprintf("%s is set to something else by %q", o.Field, o.Manager)
}

// OverlapError lists the fields that a patch may not overwrite.
type OverlapError struct {
	Overlaps []Overlap
}

func (e *OverlapError) Error() string {
	lines := make([]string, len(e.Overlaps))
	for i, overlap := range e.Overlaps {
		lines[i] = overlap.String()
	}
	return strings.Join(lines, "\n")
}

// activePatches has the ID of each patch that this process has applied. Such a
// one is in the configuration, and is not about to be destroyed.
var activePatches sync.Map

func isActivePatch(id string) bool {
	_, active := activePatches.Load(id)
	return active
}

// Patch sets the declared values, and restores those that are no longer
// declared unless someone else has written them since. All values change in one
// write, made on the version that the originals were read from. It never
// creates the object: if that has gone, the error is ErrGone.
func (e *Engine) Patch(ctx context.Context, p Patch) (Patched, error) {
	result := Patched{Undo: p.Undo}
	w, err := e.writer(ctx, p.Live.Ref(), Owner{})
	if err != nil {
		return result, err
	}
	if p.Desired != nil {
		activePatches.Store(p.Undo.ID, nil)
	}
	live := p.Live
	for attempt := 1; ; attempt++ {
		r, err := revise(p, live)
		if err != nil {
			return result, err
		}
		w.manager, w.last.Unanswered = r.owner.Manager, false
		stored, sent, err := w.revise(ctx, r)
		if sent || err != nil && (w.last.Unanswered || ctx.Err() != nil) {
			// The next look may find our own values, and must not take them for the originals.
			p.Undo = r.pending()
			result.Undo, result.Sent = p.Undo, true
			result.Overlaps, result.Warnings = append(result.Overlaps, r.overlaps...), append(result.Warnings, r.warnings...)
		}
		if err == nil {
			result.Object, result.Undo, result.Warnings = stored, r.confirmed(stored), append(result.Warnings, w.last.Warnings...)
			return result, nil
		}
		if !isStale(err) || attempt == patchAttempts || !cluster.Sleep(ctx, rand.N(time.Duration(attempt)*20*time.Millisecond)) {
			return result, err
		}
		if live, err = e.Get(ctx, w.ref); err != nil {
			return result, err
		}
		if live == nil || live.UID() != p.Live.UID() {
			return result, ErrGone
		}
	}
}

// revise writes a revision. Mostly that is one apply. Where apply cannot give
// the values, they are written first, and then ownership is put right.
func (w *writer) revise(ctx context.Context, r *revision) (live object.Object, sent bool, err error) {
	live, target := r.live, r.target
	// Apply cannot tell what is whose in an object that records no owners.
	tracked := len(r.owners) > 0
	due := !equal(r.target, live)
	if due && (r.beyondApply || !tracked) {
		if live, err = w.rewrite(ctx, live, r.target); err != nil {
			return nil, sent, err
		}
		target, due, sent = live, false, true
	}
	if settled := r.settleOwners(live); settled != nil {
		if live, err = w.rewrite(ctx, live, settled); err != nil {
			return nil, sent, err
		}
		sent = true
	}
	if !tracked || !due && r.ownsEdits(live) {
		return live, sent, nil
	}
	version := object.Object{"metadata": map[string]any{"uid": live.UID(), "resourceVersion": live.ResourceVersion()}}
	applied, err := w.apply(ctx, r.claim(live, target).Overlay(version))
	switch {
	case cannotApply(err) && due:
		applied, err = w.rewrite(ctx, live, r.target.Overlay(version).With(object.Path{"metadata", "managedFields"}, live.Get("metadata", "managedFields")))
	case cannotApply(err):
		return live, sent, nil
	}
	return applied, sent || err == nil, err
}

// CheckPatch asks the server, writing nothing, whether it would take the patch.
// It only ever doubts, since the same run may yet change the object.
func (e *Engine) CheckPatch(ctx context.Context, p Patch) Forecast {
	r, err := revise(p, p.Live)
	if _, overlaps := errors.AsType[*OverlapError](err); overlaps {
		return Forecast{Doubt: err}
	}
	// The dry run of a Secret would carry its values.
	if err != nil || IsSecret(p.Live.Ref()) || equal(r.target, p.Live) {
		return Forecast{}
	}
	w, err := e.writer(ctx, p.Live.Ref(), r.owner)
	if err != nil {
		return Forecast{}
	}
	w.dryRun = true
	if _, err = w.rewrite(ctx, p.Live, r.target); isRefusal(err) {
		return Forecast{Doubt: err}
	}
	return Forecast{Warnings: w.last.Warnings}
}
