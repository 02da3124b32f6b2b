package catalog_test

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
)

func TestEveryImmutableHasItsProofs(t *testing.T) {
	for _, groupKind := range catalog.KindsWithImmutables() {
		name, _, _ := strings.Cut(groupKind, ".")
		expect := func(path string, isAccepted bool) {
			if fieldAt(kindOf(t, name), strings.TrimSuffix(path, ".storage")) == nil {
				t.Errorf("%s has no field %s", name, path)
			}
			if !slices.ContainsFunc(proofs, func(p proof) bool { return p.kind == name && p.path == path && (p.answer == accepted) == isAccepted }) {
				t.Errorf("%s %s lacks a proof where accepted is %t", name, path, isAccepted)
			}
		}
		for _, row := range catalog.Immutables(groupKind) {
			expect(row.Path, false)
			if row.When != catalog.Always {
				expect(row.Path, true)
			}
			for _, path := range row.Except {
				expect(path, true)
			}
		}
	}
}

// onlyOnUpdate tells a refusal to change a field from a refusal of its new value.
var onlyOnUpdate = regexp.MustCompile(`immutable|updates? |(may not|cannot|can not|can only) (be )?(change|modified|less)|previous value|only deletion|as indicated by`)

func TestImmutablesAgreeWithTheServer(t *testing.T) {
	err := server.ApplyYAML(t.Context(), `{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: expandable}, provisioner: a, allowVolumeExpansion: true}`)
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range proofs {
		t.Run(p.kind+" "+p.path, func(t *testing.T) {
			prior := draft(kindOf(t, p.kind), parse(t, samples[p.kind]).Overlay(parse(t, p.setup)))
			if p.kind == "Pod" { // Keeps the server from adding mounts, which a patch would then remove.
				prior = prior.Overlay(parse(t, "spec: {automountServiceAccountToken: false}"))
			}
			change := parse(t, p.change)
			if got := attempt(t, prior, change, p.path); got != p.answer {
				t.Errorf("the server's answer is %d, want %d", got, p.answer)
			}
			next := patched(prior, change)
			var want []string
			if p.answer != accepted {
				want = []string{p.path}
			}
			if got := refusingRows(prior, next); (len(got) == 0) != (len(want) == 0) || len(want) > 0 && !slices.Contains(got, p.path) {
				t.Errorf("the table refuses at %v, want %v", got, want)
			}
			if !differs(prior.Get(), next.Get(), "", catalog.Immutable{Path: p.path}) {
				t.Errorf("the change does not touch %s", p.path)
			}
		})
	}
}

// attempt creates an object, and tries to change it.
func attempt(t *testing.T, o, change object.Object, path string) answer {
	t.Helper()
	created, err := server.Create(t.Context(), o)
	if err == nil && o["status"] != nil {
		created, err = server.Subresource("status").Patch(t.Context(), created.Ref(), types.MergePatchType, map[string]any{"status": o["status"]})
	}
	if err != nil {
		t.Fatal(err)
	}
	updated, err := server.Patch(t.Context(), created.Ref(), types.MergePatchType, change)
	switch {
	case apierrors.IsInvalid(err) && onlyOnUpdate.MatchString(err.Error()):
		return refused
	case err != nil:
		t.Fatal(err)
	case !differs(created.Get(), updated.Get(), "", catalog.Immutable{Path: path}):
		return dropped
	}
	return accepted
}

// patched applies a JSON merge patch.
func patched(o, patch map[string]any) object.Object {
	result := object.Object{}
	maps.Copy(result, o)
	for name, value := range patch {
		if fields, ok := value.(map[string]any); ok {
			value = map[string]any(patched(result.Map(name), fields))
		}
		result[name] = value
	}
	return result
}

func refusingRows(prior, next object.Object) (paths []string) {
	for _, row := range catalog.Immutables(prior.Ref().GroupKind()) {
		if differs(prior.Get(), next.Get(), "", row) && row.Refuses(prior, next) {
			paths = append(paths, row.Path)
		}
	}
	return paths
}

// differs compares two values at a path, looking only where a row does.
func differs(a, b any, at string, row catalog.Immutable) bool {
	if reflect.DeepEqual(a, b) || slices.Contains(row.Except, at) {
		return false
	}
	left, _ := a.(map[string]any)
	right, _ := b.(map[string]any)
	for _, name := range slices.Concat(slices.Collect(maps.Keys(left)), slices.Collect(maps.Keys(right))) {
		if differs(left[name], right[name], strings.TrimPrefix(at+"."+name, "."), row) {
			return true
		}
	}
	before, _ := a.([]any)
	if after, _ := b.([]any); len(before) > 0 && len(before) == len(after) {
		return !slices.EqualFunc(before, after, func(a, b any) bool { return !differs(a, b, at, row) })
	}
	return left == nil && right == nil && object.Within(at, row.Path)
}

func TestUnknownValuesAreRefusedButNeverShrinkAClaim(t *testing.T) {
	type unknown struct{}
	for when, want := range map[catalog.When]bool{
		catalog.OnceSet: true, catalog.Reassigned: true, catalog.Raised: true, catalog.Withdrawn: true, catalog.Added: true, catalog.Shrunk: false,
	} {
		prior := object.Object{"a": "5"}
		if when == catalog.Withdrawn || when == catalog.Added {
			prior["a"] = []any{"5"}
		}
		if got := (catalog.Immutable{Path: "a", When: when}).Refuses(prior, object.Object{"a": unknown{}}); got != want {
			t.Errorf("condition %d: got %t, want %t", when, got, want)
		}
	}
}

func TestKindsWithCareInReplacement(t *testing.T) {
	var holdData, orphan []string
	for _, typed := range catalog.Types {
		groupKind := object.Ref{APIVersion: typed.Kind.APIVersion, Kind: typed.Kind.Kind}.GroupKind()
		if catalog.HoldsData(groupKind) {
			holdData = append(holdData, typed.Kind.Kind)
		}
		if catalog.OrphansOnReplace(groupKind) {
			orphan = append(orphan, typed.Kind.Kind)
		}
	}
	if got := strings.Join(slices.Compact(holdData), " "); got != "Namespace PersistentVolume PersistentVolumeClaim CustomResourceDefinition" {
		t.Errorf("these hold data: %s", got)
	}
	if got := strings.Join(slices.Compact(orphan), " "); got != "StatefulSet" {
		t.Errorf("these orphan their dependents: %s", got)
	}
}
