package engine

import (
	"maps"
	"slices"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
)

// edit is one value that a patch sets: the unit of drift and of undoing.
type edit struct {
	route route
	// value is nil for a field that must go for another to be valid.
	value any
	// path is where the patch declares it, or nil if it only follows from the patch.
	path object.Path
}

// editWalk splits a patch into its edits. The live object's ownership tells
// the list keys of a kind that the catalog lacks.
type editWalk struct {
	groupKind string
	edits     []edit
}

// editSpot is one position in a patch and in its target.
type editSpot struct {
	edit
	live  any
	at    place
	field *catalog.Field
}

func editsOf(declared, live object.Object, root place) []edit {
	for _, path := range object.RefPaths {
		declared = declared.With(path, nil)
	}
	walk := editWalk{groupKind: live.Ref().GroupKind()}
	walk.fields(editSpot{live: map[string]any(live), at: root, field: &catalog.Field{Struct: bodyOf(live.Ref())}}, declared)
	return walk.edits
}

func (w *editWalk) value(s editSpot) {
	switch declared := s.value.(type) {
	case map[string]any:
		// An empty object can mean something, as emptyDir does.
		if len(declared) > 0 || s.route.isShared() {
			w.fields(s, declared)
			return
		}
	case []any:
		if len(declared) == 0 || holdsObjects(declared) || s.isSet() {
			w.items(s, declared)
			return
		}
	}
	w.edits = append(w.edits, s.edit)
}

func (w *editWalk) fields(s editSpot, declared map[string]any) {
	schema := structOf(s.field)
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		next := hop{Field: name}
		w.value(editSpot{edit{s.route.to(next), declared[name], s.path.To(name)}, next.in(s.live), s.at.field(name), schema.ByAPI(name)})
	}
	if schema == nil {
		return
	}
	for _, field := range schema.Fields {
		switch {
		case declared[field.API] == nil && field.OnlyWhen != nil && outlived(schema, field.API, nil, declared):
			w.edits = append(w.edits, edit{route: s.route.to(hop{Field: field.API})})
		case declared[field.API] != nil && field.Alias != "" && declared[field.Alias] == nil:
			w.edits = append(w.edits, edit{route: s.route.to(hop{Field: field.Alias}), value: declared[field.API]})
		}
	}
}

func (w *editWalk) items(s editSpot, declared []any) {
	whole := catalog.PatchedWhole(w.groupKind, s.route.last().Field)
	for i, item := range declared {
		if item == nil {
			continue
		}
		fields, _ := item.(map[string]any)
		match, rest := s.splitKeys(fields, whole)
		next := hop{Match: match}
		if len(match) == 0 {
			next = hop{Match: item, Exact: true}
		}
		inner := editSpot{edit: edit{s.route.to(next), item, s.path.To(i)}, live: next.in(s.live), field: s.field}
		before := len(w.edits)
		if !next.Exact && whole == nil {
			if inner.live != nil {
				inner.at = s.at.element(inner.live, s.at.keys())
			}
			w.fields(inner, rest)
		}
		if len(w.edits) == before {
			w.edits = append(w.edits, inner.edit)
		}
	}
}

// splitKeys parts an element into the fields that identify it, and the others.
func (s editSpot) splitKeys(element map[string]any, keys []string) (match, rest map[string]any) {
	if keys == nil && s.field != nil {
		keys = s.field.Keys
	}
	if keys == nil {
		keys = s.at.keys()
	}
	if keys == nil && object.NameOf(element) != "" {
		// References, such as a binding's subjects, share a name across kinds and namespaces.
		keys = []string{"kind", "name", "namespace"}
	}
	match, rest = map[string]any{}, maps.Clone(element)
	for _, key := range keys {
		if field := structOf(s.field).ByAPI(key); element[key] != nil {
			match[key] = element[key]
		} else if element != nil && field != nil && field.Implied != nil {
			match[key] = field.Implied
		}
		delete(rest, key)
	}
	return match, rest
}

// isSet reports whether the server merges this list of scalars by value.
func (s editSpot) isSet() bool {
	live, _ := s.live.([]any)
	return s.route.String() == "metadata.finalizers" ||
		!s.at.whole() && slices.ContainsFunc(live, func(item any) bool { return len(s.at.element(item, nil).stakes) > 0 })
}

// isShared reports whether the route leads to a map that every kind merges key by key.
func (r route) isShared() bool {
	return len(r) == 0 || slices.Contains(sharedMaps, r.last().Field) &&
		(len(r) == 1 || r.last().Field == "metadata" || r.parent().last().Field == "metadata")
}

// PatchDrift returns where live departs from a canonical patch. What the server
// made of the patch's last write is not drift, and nor is anything undeclared.
func PatchDrift(declared, live object.Object, undo Undo) []Difference {
	written := undo.byRoute()
	var drift []Difference
	for _, e := range editsOf(declared, live, rootOf(live, Owner{})) {
		w := written[e.route.id()]
		if w != nil {
			e.route = w.Route
		}
		if now := e.route.in(live); e.path != nil && !e.heldBy(now, w) {
			drift = append(drift, Difference{Path: e.path, Live: now})
		}
	}
	return drift
}

// heldBy reports whether a live value is the edit's, or what the server made of it.
func (e edit) heldBy(now any, w *overwrite) bool {
	return covered(e.value, now) || now != nil && e.path != nil && sameToGo(e.path, e.value, now) ||
		w != nil && w.Became == digest(nil, e.value, now)
}
