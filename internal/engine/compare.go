package engine

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
)

// comparer walks a declaration beside its live object.
type comparer struct {
	Comparison
	// custom is set for a custom resource. Its operator may pass the whole
	// object through Go types, which respells quantities and drops zeros.
	custom bool
	found  []Difference
}

// compare returns every difference, those of the baseline included.
func compare(declared, live object.Object, c Comparison) []Difference {
	declared = named(declared, live.Ref())
	byPerson := func(entry object.Object) bool { return c.roleOf(entry.Text("manager")) == person }
	if object.SatisfiedBy(map[string]any(declared), map[string]any(live)) && !slices.ContainsFunc(managedFields(live), byPerson) {
		return nil
	}
	walk := comparer{Comparison: c, custom: !catalog.Builtin(live.Ref().Group())}
	walk.value(nil, map[string]any(declared), map[string]any(live), rootOf(live, c.Owner))
	return walk.found
}

func (c *comparer) value(path object.Path, declared, live any, at place) {
	before := len(c.found)
	fields, liveIsMap := live.(map[string]any)
	items, liveIsList := live.([]any)
	switch declared := declared.(type) {
	case map[string]any:
		if liveIsMap || live == nil && len(declared) > 0 {
			c.fields(path, declared, fields, at)
		} else {
			c.leaf(path, declared, live, at)
		}
	case []any:
		if liveIsList && len(declared) > 0 && (holdsObjects(declared) || !at.whole()) {
			c.items(path, declared, items, at)
		} else if !object.SatisfiedBy(declared, live) {
			c.leaf(path, declared, live, at)
		}
	default:
		c.leaf(path, declared, live, at)
	}
	for i := before; live == nil && i < len(c.found); i++ {
		c.found[i].missing = path
	}
}

func (c *comparer) fields(path object.Path, declared, live map[string]any, at place) {
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		c.value(path.To(name), declared[name], live[name], at.field(name))
	}
	if !at.has(isPerson) || !c.Additions && !at.whole() {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(live)) {
		if _, isDeclared := declared[name]; isDeclared || len(path) == 0 && name == "status" {
			continue
		}
		if added := at.field(name).part(live[name], isPerson); added != nil {
			c.add(path.To(name), added, at.field(name))
		}
	}
}

func (c *comparer) items(path object.Path, declared, live []any, at place) {
	keys := at.keys()
	pairs := pairWithLive(declared, live, keys)
	if at.whole() && at.has(isPerson) && reordered(pairs) {
		c.leaf(path, declared, live, at)
		return
	}
	for i, item := range declared {
		if counterpart := pairs.Of(i); counterpart != nil {
			c.value(path.To(i), item, counterpart, at.element(counterpart, keys))
		} else {
			c.leaf(path.To(i), item, nil, place{})
		}
	}
	for j, item := range live {
		if pairs.Left[j] != object.Unpaired {
			continue
		}
		// An atomic list is one value, so a longer one is a changed one. But an
		// operator can add to its resource's lists in no other way.
		switch extra := at.element(item, keys); {
		case at.whole() && (!c.custom || at.has(isPerson)):
			c.add(path.To(appended), item, at)
		case c.Additions && extra.has(isPerson):
			c.add(path.To(appended), withKeys(extra.part(item, isPerson), item, keys), extra)
		}
	}
}

func reordered(pairs *object.Pairing) bool {
	return !slices.IsSorted(slices.DeleteFunc(slices.Clone(pairs.Right), func(j int) bool { return j == object.Unpaired }))
}

func (c *comparer) add(path object.Path, live any, at place) {
	c.found = append(c.found, Difference{
		Path: path, Live: live, Added: true,
		digest: digest(path, nil, live), untouched: !at.has(isNotUs),
	})
}

func (c *comparer) leaf(path object.Path, declared, live any, at place) {
	if equal(declared, live) || c.custom && sameToGo(path, declared, live) {
		return
	}
	d := Difference{Path: path, Live: live, digest: digest(path, declared, live)}
	d.untouched = !at.has(isNotUs) && (live != nil || object.IsEmpty(declared))
	if by := at.owner(isController); by != nil && !at.has(isUs) {
		if !c.Force && c.concedes(path, declared, by) {
			return
		}
		d.Controller = by.name
	}
	c.found = append(c.found, d)
}

// concedes reports whether a controller's change to a declared value is its
// normal work, which restoring would only undo until it ran again: filling an
// empty placeholder, keeping a label or annotation, or operating its own resource.
func (c *comparer) concedes(path object.Path, declared any, by *manager) bool {
	return isPlaceholder(declared) || isUnder(path, "labels", "annotations") || c.custom && by.operates
}

// isUnder reports whether the path ends in an entry of a map with one of the names.
func isUnder(path object.Path, names ...string) bool {
	if len(path) < 2 {
		return false
	}
	parent, _ := path[len(path)-2].(string)
	return slices.Contains(names, parent)
}

// sameToGo reports whether live is what the declared value becomes in a Go struct.
func sameToGo(path object.Path, declared, live any) bool {
	if live == nil {
		return object.IsEmpty(declared)
	}
	if !isUnder(path, "limits", "requests") {
		return false
	}
	a, errA := resource.ParseQuantity(scalarText(declared))
	b, errB := resource.ParseQuantity(scalarText(live))
	return errA == nil && errB == nil && a.Cmp(b) == 0
}
