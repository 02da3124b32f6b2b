package engine

import (
	"maps"
	"slices"
	"strings"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
)

// Renames returns the fields by which desired names another object than
// previous. A value that is not JSON, such as an unknown one, may be any name.
func Renames(previous, desired object.Object) []object.Path {
	var paths []object.Path
	if version, known := desired["apiVersion"].(string); !known || (object.Ref{APIVersion: version}).Group() != previous.Ref().Group() {
		paths = append(paths, object.Path{"apiVersion"})
	}
	for _, path := range []object.Path{{"kind"}, {"metadata", "name"}, {"metadata", "namespace"}} {
		// Only a cluster-scoped object has no namespace, and it disregards any.
		if before := path.In(previous); before != nil && !equal(before, path.In(desired)) {
			paths = append(paths, path)
		}
	}
	if prefix := (object.Path{"metadata", "generateName"}); prefix.In(desired) != nil && !equal(prefix.In(previous), prefix.In(desired)) {
		// An imported object's name stands if the prefix could have given it.
		if text, known := prefix.In(desired).(string); !known || prefix.In(previous) != nil || !strings.HasPrefix(previous.Ref().Name, text) {
			paths = append(paths, prefix)
		}
	}
	return paths
}

// ImmutableChanges returns the changed fields that the server would refuse to
// update, by the catalog's table. It never asks the server: a refusal by an
// admission policy looks the same, and must not lead to a deletion. lastSeen
// has values that previous left to the server.
func ImmutableChanges(previous, desired, lastSeen object.Object) []object.Path {
	rules := catalog.Immutables(previous.Ref().GroupKind())
	if len(rules) == 0 || equal(previous, desired) {
		return nil
	}
	root := &catalog.Field{Struct: bodyOf(previous.Ref())}
	var refused []object.Path
	for _, path := range changes(nil, trim(map[string]any(previous), root, true), trim(map[string]any(desired), root, true), root) {
		prior := previous
		if seen := path.In(lastSeen); path.In(previous) == nil && seen != nil {
			if object.SatisfiedBy(path.In(desired), seen) {
				continue
			}
			if isScalar(seen) {
				prior = previous.With(path, seen)
			}
		}
		if slices.ContainsFunc(rules, func(rule catalog.Immutable) bool { return covers(rule, path) && rule.Refuses(prior, desired) }) {
			refused = append(refused, path)
		}
	}
	return refused
}

// covers reports whether a change at the path touches the rule's field.
func covers(rule catalog.Immutable, path object.Path) bool {
	fields := path.Fields()
	excepted := slices.ContainsFunc(rule.Except, func(mutable string) bool { return object.Within(fields, mutable) })
	return object.Within(rule.Path, fields) || object.Within(fields, rule.Path) && !excepted
}

// changes returns the innermost places where two values differ.
func changes(path object.Path, before, after any, field *catalog.Field) []object.Path {
	if equal(before, after) || after == nil && field != nil && field.Is(catalog.ServerAssigned) && field.AssignedWhen == nil {
		return nil
	}
	var paths []object.Path
	oldFields, wasMap := before.(map[string]any)
	newFields, isMap := after.(map[string]any)
	if (wasMap || before == nil) && (isMap || after == nil) {
		names := slices.AppendSeq(slices.Collect(maps.Keys(oldFields)), maps.Keys(newFields))
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			paths = append(paths, changes(path.To(name), oldFields[name], newFields[name], structOf(field).ByAPI(name))...)
		}
		return paths
	}
	oldItems, _ := before.([]any)
	newItems, _ := after.([]any)
	if len(oldItems) != len(newItems) || !holdsObjects(oldItems) {
		return []object.Path{path}
	}
	for i := range oldItems {
		paths = append(paths, changes(path.To(i), oldItems[i], newItems[i], field)...)
	}
	return paths
}

// KeepsDependents reports whether the object's successor can adopt its pods,
// which it finds by its name and its selector.
func KeepsDependents(previous object.Object, causes []object.Path) bool {
	return catalog.OrphansOnReplace(previous.Ref().GroupKind()) && !slices.ContainsFunc(causes, func(cause object.Path) bool {
		return cause[0] != "spec" || object.Within(cause.Fields(), "spec.selector")
	})
}
