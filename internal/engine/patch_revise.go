package engine

import (
	"cmp"
	"encoding/base64"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/redact"
)

// resourceManagers are those under which Terraform resources write whole
// objects. hashicorp/kubernetes also patches under the second.
var resourceManagers = []string{"hawser", "Terraform"}

// untrackedManager is given all of an object without owners when someone first applies to it.
const untrackedManager = "before-first-apply"

// revision works out, with no I/O, what one version of the live object must
// become: the places that left the patch are restored, and then its edits are set.
type revision struct {
	owner        Owner
	live, target object.Object
	root         place
	owners       ownerTable
	notes        map[string]*heirNote

	undo  Undo
	edits []edit
	// kept and dropped are the places that the patch has after the write, and has no longer.
	kept, dropped []overwrite
	// beyondApply is set when server-side apply cannot give the target.
	beyondApply bool

	conflicts, overlaps []Overlap
	warnings            []string
}

func revise(p Patch, live object.Object) (*revision, error) {
	r := &revision{undo: p.Undo, live: live, target: runtime.DeepCopyJSON(live), owners: ownerTableOf(managedFields(live))}
	r.undo.UID, r.undo.Fields = live.UID(), slices.Clone(p.Undo.Fields)
	if p.Manager != "" && !slices.Contains(r.undo.Managers, p.Manager) {
		r.undo.Managers = append(slices.Clip(r.undo.Managers), p.Manager)
	}
	r.owner = Owner{Manager: cmp.Or(p.Manager, r.undo.ID), Predecessors: append(slices.Clip(r.undo.Managers), r.undo.ID), Force: p.Force}
	r.root = rootOf(live, r.owner)
	if p.Desired != nil {
		r.edits = editsOf(p.Desired, live, r.root)
	}
	r.readNotes()
	r.inherit()
	r.sortOut()
	r.restore()
	r.setEdits()
	if len(r.conflicts) > 0 {
		return nil, &OverlapError{r.conflicts}
	}
	return r, r.leaveNote()
}

func (r *revision) holding(at route) holding { return at.holding(r.live, r.root) }

// sortOut parts the record into what the patch still needs and what it does not.
func (r *revision) sortOut() {
	values, holders := map[string]bool{}, map[string]bool{}
	for _, e := range r.edits {
		values[e.route.id()] = true
		for at := e.route.parent(); len(at) > 0; at = at.parent() {
			holders[at.id()] = true
		}
	}
	for _, w := range r.undo.Fields {
		if id := w.Route.id(); w.Made && holders[id] || !w.Made && values[id] {
			r.kept = append(r.kept, w)
		} else {
			r.dropped = append(r.dropped, w)
		}
	}
	slices.SortStableFunc(r.dropped, func(a, b overwrite) int { return len(b.Route) - len(a.Route) })
}

// restore puts back the dropped places, but none that is now someone else's.
func (r *revision) restore() {
	left, adopted := r.bequeath(), r.adoptedElements()
	for _, w := range r.dropped {
		skip := left[w.Route.id()]
		for at := w.Route; len(at) > 0; at = at.parent() {
			skip = skip || adopted[at.id()]
		}
		now := w.Route.in(r.target)
		if skip || equal(now, w.Was) || w.Route.parent().in(r.target) == nil || w.Made && !r.isSpent(w.Route, now) || !w.Made && r.isTaken(w) {
			continue
		}
		if text, ok := w.Was.(string); ok && IsSecret(r.live.Ref()) && w.Route[0].Field == "data" {
			plain, _ := base64.StdEncoding.DecodeString(text)
			redact.Add(string(plain))
		}
		w.Route.set(r.target, w.Was)
		r.beyondApply = true
	}
}

// isTaken reports whether someone else has changed the value since, or has declared it too.
func (r *revision) isTaken(w overwrite) bool {
	now, held := w.Route.in(r.live), r.holding(w.Route)
	if !w.isOurs(now) {
		// A write that was never answered may have been rewritten by admission.
		return !w.Unconfirmed || !held.exact || !held.has(isUs) || held.has(isNotUs)
	}
	_, isObject := now.(map[string]any)
	return held.exact && held.has(func(m *manager) bool {
		// An object's former owner still has those of its fields that we left alone.
		former := slices.ContainsFunc(w.From, func(entry object.Object) bool { return entry.Text("manager") == m.name })
		return m.role != us && m.name != untrackedManager && (!isObject || isOutsider(m) && !former)
	})
}

// adoptedElements returns the list elements that the patch added and in which
// someone else has taken a value. Half of one may not be valid, so all of it stays.
func (r *revision) adoptedElements() map[string]bool {
	made, adopted := map[string]bool{}, map[string]bool{}
	for _, w := range r.dropped {
		made[w.Route.id()] = w.Made && w.Route.last().Match != nil
	}
	for _, w := range r.dropped {
		if w.Made || w.Route.in(r.live) == nil || r.heirOf(w.Route) != "" || !r.isTaken(w) {
			continue
		}
		for at := w.Route.parent(); len(at) > 0; at = at.parent() {
			adopted[at.id()] = made[at.id()]
		}
	}
	return adopted
}

// isSpent reports whether what the patch made to hold its values can go with them.
func (r *revision) isSpent(at route, rest any) bool {
	if at.last().Match != nil || object.IsEmpty(rest) {
		return true
	}
	// What nobody owns in a map is the server's defaults.
	_, isMap := rest.(map[string]any)
	held := r.holding(at)
	return isMap && !at.isShared() && held.exact && len(held.stakes) > 0 &&
		held.part(rest, func(m *manager) bool { return m.role != us || m.applies && m.name != r.undo.ID }) == nil
}

func (r *revision) setEdits() {
	known := map[string]int{}
	for i, w := range r.kept {
		known[w.Route.id()] = i
	}
	keep := func(w overwrite) int {
		i, found := known[w.Route.id()]
		if !found {
			i, r.kept = len(r.kept), append(r.kept, w)
			known[w.Route.id()] = i
		}
		return i
	}
	var added []route
	for n, e := range r.edits {
		for depth := 1; depth < len(e.route) && e.value != nil; depth++ {
			if outer := e.route[:depth].in(r.target); outer == nil || isScalar(outer) {
				keep(overwrite{Route: e.route[:depth], Made: true, Was: outer})
			}
		}
		i, found := known[e.route.id()]
		if !found {
			i = keep(r.firstSight(e.route))
		}
		w := &r.kept[i]
		r.edits[n].route = w.Route
		r.set(r.edits[n], w)
		if w.Was == nil && e.route.last().Match != nil {
			added = append(added, w.Route)
		}
	}
	r.order(added)
}

// firstSight records a place as it is before the patch first sets it.
func (r *revision) firstSight(at route) overwrite {
	held := r.holding(at)
	w := overwrite{Route: at, Was: runtime.DeepCopyJSONValue(at.in(r.target)), From: r.owners.outsidersAt(held), Unconfirmed: true}
	// Inside an atomic value or an object without owners, ownership cannot tell whether a patch wrote this part.
	w.Follows = w.Was != nil && (len(r.owners) == 0 || !held.exact && held.whole() || held.has(func(m *manager) bool {
		return isOtherPatch(m) || m.name != r.undo.ID && (m.role == us || m.name == resourceManagers[1])
	}))
	return w
}

func (r *revision) set(e edit, w *overwrite) {
	now := e.route.in(r.target)
	if e.heldBy(now, w) {
		return
	}
	held := r.holding(e.route)
	if !w.isOurs(now) {
		r.judge(e, w, now, held)
		// A program's new value is the one to go back to. A person's is only drift.
		if now != nil && held.has(func(m *manager) bool { return isOutsider(m) && isController(m) }) {
			w.Was, w.From = runtime.DeepCopyJSONValue(now), r.owners.outsidersAt(held)
		}
	}
	// Apply would merge with a map or list that is there.
	r.beyondApply = r.beyondApply || held.opaque || now != nil && (e.value == nil || !isScalar(now))
	w.Ours = append(slices.Clip(w.Ours), valueDigest(e.value))
	e.route.set(r.target, e.value)
}

// judge notes whose value an edit is about to overwrite, and whether it may.
func (r *revision) judge(e edit, w *overwrite, now any, held holding) {
	overlap := func(by *manager) Overlap {
		return Overlap{Field: e.route.String(), Manager: by.name, Patch: held.exact && isOtherPatch(by)}
	}
	rival := held.owner(isOtherPatch)
	resource := held.owner(func(m *manager) bool { return m.role != us && slices.Contains(resourceManagers, m.name) })
	outsider := held.owner(func(m *manager) bool {
		return isOutsider(m) && m.name != resourceManagers[1] && (w.Unconfirmed || isController(m))
	})
	switch {
	case now == nil:
		if resource != nil && !held.exact && !object.IsEmpty(e.route[:len(held.path)].in(r.live)) {
			r.overlaps = append(r.overlaps, overlap(resource))
		}
	case rival != nil && (held.exact && (!w.Unconfirmed || isActivePatch(rival.name)) || !held.exact && !r.owner.Force):
		r.conflicts = append(r.conflicts, overlap(rival))
	case rival != nil:
		// It may be the patch that this one replaces.
		r.overlaps = append(r.overlaps, overlap(rival))
	case outsider != nil && !r.owner.Force:
		r.conflicts = append(r.conflicts, overlap(outsider))
	case resource != nil:
		r.overlaps = append(r.overlaps, overlap(resource))
	}
}

// order puts the elements that the patch added to each list in the declared
// order, since a variable can refer only to those before it.
func (r *revision) order(added []route) {
	byList := map[string][]route{}
	for _, at := range added {
		byList[at.parent().id()] = append(byList[at.parent().id()], at)
	}
	for _, siblings := range byList {
		list, _ := siblings[0].parent().in(r.target).([]any)
		var slots []int
		var items []any
		for _, at := range siblings {
			if i := at.last().index(list); i >= 0 && !slices.Contains(slots, i) {
				slots, items = append(slots, i), append(items, list[i])
			}
		}
		slices.Sort(slots)
		for n, i := range slots {
			list[i] = items[n]
		}
	}
}

// pending is the record that is true whether or not the write took effect.
func (r *revision) pending() Undo {
	undo := r.undo
	undo.Fields = slices.Concat(r.kept, r.dropped)
	return undo
}

// confirmed is the record once the server has stored the write.
func (r *revision) confirmed(stored object.Object) Undo {
	undo := r.undo
	undo.Fields, undo.Managers = r.kept, nil
	if r.owner.Manager != undo.ID {
		undo.Managers = []string{r.owner.Manager}
	}
	written := undo.byRoute()
	for _, e := range r.edits {
		if w := written[e.route.id()]; w != nil {
			w.confirm(e, w.findStored(stored))
		}
	}
	return undo
}
