package engine

import (
	"maps"
	"slices"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
)

// Recollect returns the Previous of a Change for a caller that keeps no copy of
// its last declaration: the server's record of what we own stands in for it.
// The change then sets all that desired declares, and removes what we own beyond that.
func Recollect(desired, live object.Object, owner Owner) object.Object {
	fields, _ := recollect(nil, map[string]any(desired), map[string]any(live), rootOf(live, owner)).(map[string]any)
	return named(fields, live.Ref())
}

func recollect(path object.Path, desired, live any, at place) any {
	if live == nil || desired == nil {
		return at.part(live, isUs)
	}
	if !at.has(isUs) && at.has(isController) && (isPlaceholder(desired) || IsScale(path)) {
		return desired
	}
	fields, isMap := desired.(map[string]any)
	liveFields, liveIsMap := live.(map[string]any)
	items, isList := desired.([]any)
	liveItems, liveIsList := live.([]any)
	switch {
	case isMap && liveIsMap && !at.whole():
		previous := map[string]any{}
		for name, v := range liveFields {
			if v = recollect(path.To(name), fields[name], v, at.field(name)); v != nil {
				previous[name] = v
			}
		}
		return previous
	case isList && liveIsList && !at.whole() && len(at.stakes) > 0:
		return recollectItems(path, items, liveItems, at)
	case !at.has(isUs) && object.SatisfiedBy(desired, live) && (!isMap || len(fields) == len(liveFields)):
		// To declare it anew makes it ours, so that a later change can remove it.
		return nil
	case isList && liveIsList:
		return withDeclaredEnvelopes(items, liveItems)
	}
	return live
}

// withDeclaredEnvelopes undoes what the server adds around whole objects in an
// atomic list, such as claim templates, which ownership credits to us.
func withDeclaredEnvelopes(desired, live []any) []any {
	pairs := pairWithLive(live, desired, nil)
	items := slices.Clone(live)
	for j, item := range live {
		fields, _ := item.(map[string]any)
		if declared, paired := pairs.Of(j).(map[string]any); paired && fields["metadata"] != nil {
			for _, name := range []string{"apiVersion", "kind", "status"} {
				fields = object.Object(fields).With(object.Path{name}, declared[name])
			}
			items[j] = fields
		}
	}
	return items
}

func recollectItems(path object.Path, desired, live []any, at place) []any {
	keys := at.keys()
	pairs := pairWithLive(desired, live, keys)
	previous := []any{}
	for j, item := range live {
		element := at.element(item, keys)
		if !element.has(isUs) {
			continue
		}
		var declared any
		if i := pairs.Left[j]; i != object.Unpaired {
			declared = desired[i]
		}
		previous = append(previous, withKeys(recollect(path.To(j), declared, item, element), item, keys))
	}
	return previous
}

// isPlaceholder reports whether a declared value only makes room for a controller's, as an empty caBundle does.
func isPlaceholder(declared any) bool {
	list, isList := declared.([]any)
	return declared == "" || isList && len(list) == 0
}

// IsScale reports whether the path is the one that autoscalers write.
func IsScale(path object.Path) bool { return slices.Equal(path, object.Path{"spec", "replicas"}) }

// Removals returns the fields, and the lists that lose elements, that the step
// from previous to desired takes out, apart from the server's defaults.
func Removals(previous, desired object.Object) []object.Path {
	root := &catalog.Field{Struct: bodyOf(previous.Ref())}
	return removals(nil, trim(map[string]any(previous), root, true), map[string]any(desired))
}

func removals(path object.Path, previous, desired any) []object.Path {
	if desired == nil && previous != nil {
		return []object.Path{path}
	}
	var paths []object.Path
	switch previous := previous.(type) {
	case map[string]any:
		fields, _ := desired.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(previous)) {
			paths = append(paths, removals(path.To(name), previous[name], fields[name])...)
		}
	case []any:
		items, _ := desired.([]any)
		if len(items) < len(previous) {
			return []object.Path{path}
		}
		pairs := pairWithLive(items, previous, nil)
		for i, item := range items {
			paths = append(paths, removals(path.To(i), pairs.Of(i), item)...)
		}
	}
	return paths
}
