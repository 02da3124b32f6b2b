package engine

import (
	"bytes"
	"encoding/json"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	smd "sigs.k8s.io/structured-merge-diff/v6/value"

	"hawser.local/hawser/internal/object"
)

// manager is one entry of an object's managedFields.
type manager struct {
	name string
	role role
	// applies marks the one entry that our next server-side apply replaces.
	applies bool
	// operates marks the object's own operator: it also writes the status.
	operates bool
}

// stake is what one manager owns at a place.
type stake struct {
	*manager
	below *fieldpath.Set // Nil when it owns nothing deeper.
}

// place is a position in a live object, with all who own something there.
//
// Ownership also tells the object's schema: the server records each keyed
// list by its keys and each atomic value as a leaf. That is why no kind,
// built in or custom, needs its schema fetched.
type place struct {
	stakes []stake
}

func managedFields(live object.Object) []object.Object {
	return live.Items("metadata", "managedFields")
}

// rootOf returns the place of the whole object.
func rootOf(live object.Object, owner Owner) place {
	entries := managedFields(live)
	var root place
	for _, entry := range entries {
		if entry.Text("subresource") == "status" {
			continue
		}
		fields, err := ownedFields(entry)
		if err != nil {
			continue // The server disregards an entry that it cannot read, too.
		}
		name := entry.Text("manager")
		root.stakes = append(root.stakes, stake{below: fields, manager: &manager{
			name:    name,
			role:    owner.roleOf(name),
			applies: name == owner.Manager && entry.Text("operation") == "Apply" && entry.Text("apiVersion") == live.Text("apiVersion"),
			operates: slices.ContainsFunc(entries, func(other object.Object) bool {
				return other.Text("manager") == name && other.Get("fieldsV1", "f:status") != nil
			}),
		}})
	}
	return root
}

func ownedFields(entry object.Object) (*fieldpath.Set, error) {
	text, err := json.Marshal(entry.Get("fieldsV1"))
	if err != nil {
		return nil, err
	}
	fields := &fieldpath.Set{}
	return fields, fields.FromJSON(bytes.NewReader(text))
}

// whole reports whether the value here is owned as one piece: it is a scalar,
// an atomic list or map, or part of one.
func (p place) whole() bool {
	return len(p.stakes) > 0 && !slices.ContainsFunc(p.stakes, func(s stake) bool { return s.below != nil })
}

func (p place) step(element fieldpath.PathElement) place {
	if p.whole() {
		return p
	}
	var next place
	for _, s := range p.stakes {
		if s.below == nil {
			continue
		}
		if below, found := s.below.Children.Get(element); found {
			next.stakes = append(next.stakes, stake{s.manager, below})
		} else if s.below.Members.Has(element) {
			next.stakes = append(next.stakes, stake{s.manager, nil})
		}
	}
	return next
}

func (p place) field(name string) place { return p.step(fieldpath.PathElement{FieldName: &name}) }

// element returns the place of one of the live list's elements.
func (p place) element(item any, keys []string) place { return p.step(ownedElement(item, keys)) }

// ownedElement spells a list's element as managedFields does.
func ownedElement(item any, keys []string) fieldpath.PathElement {
	fields, isObject := item.(map[string]any)
	if !isObject {
		scalar := smd.NewValueInterface(item)
		return fieldpath.PathElement{Value: &scalar}
	}
	key := smd.FieldList{}
	for _, name := range keys {
		if fields[name] != nil {
			key = append(key, smd.Field{Name: name, Value: smd.NewValueInterface(fields[name])})
		}
	}
	return fieldpath.PathElement{Key: &key}
}

// keys returns the fields that identify the elements of the list here, sorted.
func (p place) keys() []string {
	var keys []string
	note := func(element fieldpath.PathElement) {
		if element.Key == nil {
			return
		}
		for _, field := range *element.Key {
			if !slices.Contains(keys, field.Name) {
				keys = append(keys, field.Name)
			}
		}
	}
	for _, s := range p.stakes {
		if s.below != nil {
			s.below.Members.Iterate(note)
			s.below.Children.Iterate(note)
		}
	}
	slices.Sort(keys)
	return keys
}

// owner returns the first manager here that passes the test, or nil.
func (p place) owner(test func(*manager) bool) *manager {
	for _, s := range p.stakes {
		if test(s.manager) {
			return s.manager
		}
	}
	return nil
}

func (p place) has(test func(*manager) bool) bool { return p.owner(test) != nil }

func isUs(m *manager) bool         { return m.role == us }
func isNotUs(m *manager) bool      { return m.role != us }
func isPerson(m *manager) bool     { return m.role == person }
func isController(m *manager) bool { return m.role == controller }

// part returns as much of the live value here as the chosen managers own.
func (p place) part(live any, chosen func(*manager) bool) any { return p.portion(live, chosen, false) }

// ours is what an apply must repeat so as to change nothing here. That includes
// a map of ours that only others have entries in: where the schema does not name
// a map, the server removes it with all that it holds once we leave it out.
func (p place) ours(live any) any { return p.portion(live, isUs, true) }

func (p place) portion(live any, chosen func(*manager) bool, hollowMaps bool) any {
	if !p.has(chosen) {
		return nil
	}
	if p.whole() {
		return live
	}
	switch live := live.(type) {
	case map[string]any:
		fields := map[string]any{}
		for name, v := range live {
			if owned := p.field(name).portion(v, chosen, hollowMaps); owned != nil {
				fields[name] = owned
			}
		}
		if len(fields) > 0 || hollowMaps {
			return fields
		}
	case []any:
		keys := p.keys()
		var items []any
		for _, item := range live {
			if at := p.element(item, keys); at.has(chosen) {
				items = append(items, withKeys(at.portion(item, chosen, hollowMaps), item, keys))
			}
		}
		if len(items) > 0 {
			return items
		}
	}
	return nil
}

// withKeys adds to part of a list's element the keys that identify it.
func withKeys(part, item any, keys []string) any {
	fields, isObject := item.(map[string]any)
	if !isObject {
		return item
	}
	identified := object.Object{}
	for _, name := range keys {
		if fields[name] != nil {
			identified[name] = fields[name]
		}
	}
	rest, _ := part.(map[string]any)
	return map[string]any(identified.Overlay(rest))
}
