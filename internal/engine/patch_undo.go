package engine

import (
	"encoding/json"
	"fmt"
	"slices"

	kjson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/rand"

	"hawser.local/hawser/internal/object"
)

const (
	// undoVersion is the format of an Undo. Every later release must read it.
	undoVersion = 1
	// patchPrefix starts the name of every patch's own field manager.
	patchPrefix = "hawser-patch-"
)

// Undo is what a patch has done to one object, and how to take that back. It
// holds the values that were overwritten, a Secret's too.
type Undo struct {
	Version int `json:"v"`
	// ID tells the patch from any other, and is its field manager unless one is named.
	ID string `json:"id"`
	// UID is the object's, or "" if the patch has not met one.
	UID string `json:"uid,omitempty"`
	// Managers are the names other than ID that may hold the patch's fields.
	Managers []string `json:"managers,omitempty"`
	// Key opens what earlier patches of the same fields leave to this one.
	Key    []byte      `json:"key,omitempty"`
	Fields []overwrite `json:"fields,omitempty"`
}

// overwrite is one place that a patch has set.
type overwrite struct {
	Route route `json:"at"`
	// Was is nil if the patch added the value.
	Was any `json:"was,omitempty"`
	// From has the managedFields entries that Was belonged to, cut down to it.
	From []object.Object `json:"from,omitempty"`
	// Made marks a map, list or element that was added to hold other values.
	Made bool `json:"made,omitempty"`
	// Ours has the digest of the value that was stored, and of any sent since.
	Ours []string `json:"ours,omitempty"`
	// Became is the digest of the declared and the stored value, if they differ.
	Became string `json:"became,omitempty"`
	// Unconfirmed is set until a write of the place has been answered.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	// Follows is set if an earlier patch may have set the place too.
	Follows bool `json:"follows,omitempty"`
}

// NewUndo returns the record of a patch that has done nothing.
func NewUndo() Undo { return Undo{Version: undoVersion, ID: patchPrefix + rand.String(10)} }

// InheritUndo returns the record of a patch that was applied under manager by
// a program that kept no originals. Undoing it removes the values.
func InheritUndo(declared, live object.Object, manager string) Undo {
	undo := NewUndo()
	undo.UID, undo.Managers = live.UID(), []string{manager}
	root := rootOf(live, Owner{Manager: manager})
	for _, e := range editsOf(declared, live, root) {
		w := overwrite{Route: e.route, Ours: []string{valueDigest(e.value)}}
		now, held := e.route.in(live), e.route.holding(live, root)
		if now != nil && (covered(e.value, now) || held.exact && held.has(isUs) && !held.has(isNotUs)) {
			w.confirm(e, now)
		}
		undo.Fields = append(undo.Fields, w)
	}
	return undo
}

// ParseUndo is the inverse of Encode.
func ParseUndo(text string) (Undo, error) {
	var undo Undo
	err := kjson.Unmarshal([]byte(text), &undo)
	switch {
	case undo.Version > undoVersion:
		return Undo{}, fmt.Errorf("it has format %d, and this release reads format %d: upgrade the provider", undo.Version, undoVersion)
	case err != nil || undo.ID == "" || slices.ContainsFunc(undo.Fields, overwrite.leadsNowhere):
		// The decoder's message may quote a value.
		return Undo{}, fmt.Errorf("it is not a record of format %d: restore the state from a backup", undoVersion)
	}
	return undo, nil
}

// Encode returns the record as it is stored.
func (u Undo) Encode() string {
	text, err := json.Marshal(u)
	if err != nil {
		panic(err) // Every field is plain JSON.
	}
	return string(text)
}

func (u Undo) byRoute() map[string]*overwrite {
	index := make(map[string]*overwrite, len(u.Fields))
	for i := range u.Fields {
		index[u.Fields[i].Route.id()] = &u.Fields[i]
	}
	return index
}

func (w overwrite) leadsNowhere() bool { return len(w.Route) == 0 }

func (w overwrite) isOurs(v any) bool { return slices.Contains(w.Ours, valueDigest(v)) }

// confirm notes what the server stored for an edit.
func (w *overwrite) confirm(e edit, stored any) {
	w.Ours, w.Became, w.Unconfirmed = []string{valueDigest(stored)}, "", false
	if !covered(e.value, stored) {
		w.Became = digest(nil, e.value, stored)
	}
}

// findStored returns the value at the route after a write. An element without
// keys that the server gave defaults is remembered in that form.
func (w *overwrite) findStored(written object.Object) any {
	stored, last := w.Route.in(written), w.Route.last()
	if stored != nil || !last.Exact {
		return stored
	}
	list, _ := w.Route.parent().in(written).([]any)
	for _, item := range slices.Backward(list) {
		if covered(last.Match, item) {
			last.Stored = valueDigest(item)
			w.Route = w.Route.parent().to(last)
			return item
		}
	}
	return nil
}
