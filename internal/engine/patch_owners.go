package engine

import (
	"slices"
	"strings"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"hawser.local/hawser/internal/object"
)

// holding is the smallest piece around a value that can be owned by itself.
type holding struct {
	place
	path fieldpath.Path
	// exact is set if that is the value. Otherwise the value lies inside an atomic
	// one, whose owner is only the last to write any of it, or inside an unowned one.
	exact bool
	// opaque is set inside what nobody owns, such as a default or an injected
	// container. Nothing tells whether that is atomic, so apply cannot write part of it.
	opaque bool
}

func (r route) holding(live object.Object, root place) holding {
	held := holding{place: root}
	var at any = map[string]any(live)
	for i, h := range r {
		if held.whole() || len(held.stakes) == 0 {
			if !r[:i].isShared() {
				held.opaque = len(held.stakes) == 0 && !object.IsEmpty(at)
				return held
			}
			held.place = place{}
		}
		at = h.in(at)
		element := h.element(at, held.place)
		held.place, held.path = held.step(element), append(held.path, element)
	}
	held.exact = true
	return held
}

// element spells the hop as managedFields does. item is the live value, if any.
func (h hop) element(item any, list place) fieldpath.PathElement {
	if h.Match == nil {
		return fieldpath.PathElement{FieldName: &h.Field}
	}
	if item == nil {
		item = h.Match
	}
	return ownedElement(item, list.keys())
}

func isOtherPatch(m *manager) bool { return m.role != us && strings.HasPrefix(m.name, patchPrefix) }

// isOutsider reports whether the manager is neither this patch nor another.
func isOutsider(m *manager) bool { return m.role != us && !isOtherPatch(m) }

// ownerTable is an object's managedFields, open for change.
type ownerTable []*ownerRow

type ownerRow struct {
	entry  object.Object
	fields *fieldpath.Set
}

func ownerTableOf(entries []object.Object) ownerTable {
	var table ownerTable
	for _, entry := range entries {
		if fields, err := ownedFields(entry); err == nil {
			table = append(table, &ownerRow{entry, fields})
		}
	}
	return table
}

func (o *ownerRow) name() string { return o.entry.Text("manager") }

func (o *ownerRow) applies() bool { return o.entry.Text("operation") == "Apply" }

// within returns the row cut down to the paths and what lies below them.
func (o *ownerRow) within(paths ...fieldpath.Path) *ownerRow {
	fields := fieldpath.NewSet()
	for _, path := range paths {
		if o.fields.Has(path) {
			fields.Insert(path)
		}
		fieldsBelow(o.fields, path).Iterate(func(inner fieldpath.Path) { fields.Insert(slices.Concat(path, inner)) })
	}
	return &ownerRow{o.entry, fields}
}

func (t ownerTable) entries() []object.Object {
	var entries []object.Object
	for _, row := range t {
		if row.fields.Empty() {
			continue
		}
		text, _ := row.fields.ToJSON()   // It writes to memory,
		fields, _ := object.Decode(text) // and always writes an object.
		entries = append(entries, row.entry.With(object.Path{"fieldsV1"}, map[string]any(fields)))
	}
	return entries
}

// outsidersAt returns the entries of those who hold a piece, cut down to it.
func (t ownerTable) outsidersAt(held holding) []object.Object {
	var cut ownerTable
	for _, row := range t {
		if held.has(func(m *manager) bool { return m.name == row.name() && isOutsider(m) }) {
			cut = append(cut, row.within(held.path))
		}
	}
	return cut.entries()
}

// with returns the table with more fields for the given entries' managers.
func (t ownerTable) with(entries []object.Object) ownerTable {
	for _, given := range ownerTableOf(entries) {
		at := slices.IndexFunc(t, func(row *ownerRow) bool {
			same := func(name string) bool { return row.entry.Text(name) == given.entry.Text(name) }
			return same("manager") && same("operation") && same("subresource") && (row.applies() || same("apiVersion"))
		})
		if at < 0 {
			t = append(t, given)
		} else {
			t[at].fields = t[at].fields.Union(given.fields)
		}
	}
	return t
}

func fieldsBelow(fields *fieldpath.Set, path fieldpath.Path) *fieldpath.Set {
	for _, element := range path {
		inner, found := fields.Children.Get(element)
		if !found {
			return fieldpath.NewSet()
		}
		fields = inner
	}
	return fields
}

// letGo returns fields without the paths, and without the maps and list
// elements that were owned only on the way to them.
func letGo(fields *fieldpath.Set, paths []fieldpath.Path) *fieldpath.Set {
	fields = fields.RecursiveDifference(fieldpath.NewSet(paths...))
	for _, path := range paths {
		for n := len(path) - 1; n > 0; n-- {
			rest := fieldsBelow(fields, path[:n])
			keys := 0
			if key := path[n-1].Key; key != nil {
				keys = len(*key)
			}
			if !rest.Children.Empty() || rest.Members.Size() > keys {
				break
			}
			fields = fields.RecursiveDifference(fieldpath.NewSet(path[:n]))
		}
	}
	return fields
}

// settleOwners returns live with the ownership that a revision calls for, or
// nil if it has that already. What was restored goes back to its former owners,
// so that their next apply meets no conflict, and our apply entry gets our fields,
// and no others, from our other entries.
func (r *revision) settleOwners(live object.Object) object.Object {
	root := rootOf(live, r.owner)
	var released, wanted []fieldpath.Path
	var given []object.Object
	for _, w := range r.dropped {
		held := w.Route.holding(live, root)
		if r.releases(w) {
			released = append(released, held.path)
		}
		if held.has(isUs) && equal(w.Route.in(live), w.Was) {
			given = append(given, w.From...)
		}
	}
	for _, e := range r.edits {
		wanted = append(wanted, e.route.holding(live, root).path)
	}

	table, changed := ownerTableOf(managedFields(live)), false
	for _, row := range table {
		if r.owner.roleOf(row.name()) != us || row.entry.Text("subresource") != "" {
			continue
		}
		before := row.fields
		if row.name() == r.owner.Manager && row.applies() && len(r.edits) > 0 {
			row.fields = letGo(before, released)
		} else {
			moved := row.within(wanted...)
			moved.entry = moved.entry.Overlay(object.Object{"manager": r.owner.Manager, "operation": "Apply"})
			given = append(given, ownerTable{moved}.entries()...)
			if row.fields = fieldpath.NewSet(); row.name() != r.undo.ID {
				row.fields = letGo(before, slices.Concat(released, wanted))
			}
		}
		changed = changed || !row.fields.Equals(before)
	}
	if !changed {
		return nil
	}
	entries := []any{}
	for _, entry := range table.with(given).entries() {
		entries = append(entries, map[string]any(entry))
	}
	return live.With(object.Path{"metadata", "managedFields"}, entries)
}

// releases reports whether our manager gives up a dropped place. The next patch may have the same manager.
func (r *revision) releases(w overwrite) bool {
	heir := r.notes[r.heirOf(w.Route)]
	return !w.Made && (heir == nil || heir.Manager != r.owner.Manager)
}

// claim returns what to apply to live so that it becomes target: the edits, and
// whatever else our manager holds, since apply would remove that.
func (r *revision) claim(live, target object.Object) object.Object {
	root, fields := rootOf(live, r.owner), fieldpath.NewSet()
	for _, e := range r.edits {
		if held := e.route.holding(live, root); !held.opaque {
			fields.Insert(held.path)
		}
	}
	for _, s := range root.stakes {
		if s.applies {
			fields = fields.Union(s.below.RecursiveDifference(fields))
		}
	}
	claim, _ := place{stakes: []stake{{manager: &manager{role: us}, below: fields}}}.ours(map[string]any(target)).(map[string]any)
	return claim
}

// ownsEdits reports whether our apply entry has every value of the patch that it can have.
func (r *revision) ownsEdits(live object.Object) bool {
	root := rootOf(live, r.owner)
	return !slices.ContainsFunc(r.edits, func(e edit) bool {
		held := e.route.holding(live, root)
		return e.route.in(live) != nil && !held.opaque && !held.has(func(m *manager) bool { return m.applies })
	})
}
