package engine

import (
	"maps"
	"slices"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
)

// Dropped returns the fields that a write set and the server's answer lacks,
// among those behind a feature gate. With the gate off the server accepts such
// a field, and discards it without a word.
func Dropped(previous, desired, answer object.Object) []object.Path {
	if answer == nil {
		return nil
	}
	return dropped(nil, map[string]any(previous), map[string]any(desired), map[string]any(answer), &catalog.Field{Struct: bodyOf(desired.Ref())})
}

func dropped(path object.Path, previous, desired, answer any, field *catalog.Field) []object.Path {
	switch {
	case field == nil || equal(previous, desired):
		return nil
	case answer == nil && field.Is(catalog.Gated):
		return []object.Path{path}
	}
	var paths []object.Path
	switch desired := desired.(type) {
	case map[string]any:
		before, _ := previous.(map[string]any)
		after, _ := answer.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(desired)) {
			paths = append(paths, dropped(path.To(name), before[name], desired[name], after[name], field.Struct.ByAPI(name))...)
		}
	case []any:
		before, _ := previous.([]any)
		after, _ := answer.([]any)
		was, is := pairWithLive(desired, before, field.Keys), pairWithLive(desired, after, field.Keys)
		for i, item := range desired {
			if is.Of(i) != nil {
				paths = append(paths, dropped(path.To(i), was.Of(i), item, is.Of(i), field)...)
			}
		}
	}
	return paths
}
