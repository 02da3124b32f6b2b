package engine

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/types"

	"hawser.local/hawser/internal/object"
)

var forcefully = Owner{Manager: "us", Force: true}

// randomTree has maps under "a" and "b", strings under "x" and "y", and a list under "l".
func randomTree(random *rand.Rand, author string, depth int) map[string]any {
	tree := map[string]any{}
	for _, name := range []string{"a", "b", "x", "y", "l"} {
		text := fmt.Sprint(author, random.IntN(2))
		switch {
		case random.IntN(3) == 0:
		case name == "l":
			tree[name] = []any{text, "last"}
		case name >= "x":
			tree[name] = text
		case depth > 0:
			tree[name] = randomTree(random, author, depth-1)
		}
	}
	return tree
}

// flat returns a tree's leaves, and its maps as "{}", by their paths.
func flat(tree any, path string, into map[string]string) map[string]string {
	into[path] = fmt.Sprint(tree)
	if fields, isMap := tree.(map[string]any); isMap {
		into[path] = "{}"
		for name, v := range fields {
			flat(v, path+"."+name, into)
		}
	}
	return into
}

func specOf(o object.Object) map[string]string { return flat(o["spec"], "spec", map[string]string{}) }

// The real server is the judge: an update makes its own step, and leaves all else as it finds it.
func TestAnUpdateMakesItsStepAndNoOther(t *testing.T) {
	s := newScene(t)
	s.widgets(plainVersion)
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		ref := object.Ref{APIVersion: s.ns + ".example.com/v1", Kind: "Widget", Namespace: s.ns, Name: fmt.Sprint("w", seed)}
		declare := func() object.Object { return named(object.Object{"spec": randomTree(random, "ours", 2)}, ref) }
		previous := declare()
		_, err := s.engine.Create(s.ample(), Creation{Owner: forcefully, Desired: previous})
		s.must(err)
		for round := range 4 {
			theirs := object.Object{"spec": randomTree(random, "theirs", round%3)}
			before, err := admin.As("operator").Patch(s.ample(), ref, types.MergePatchType, theirs)
			s.must(err)
			desired := declare()
			result, err := s.engine.Update(s.ample(), Change{Owner: forcefully, UID: before.UID(), Previous: previous, Desired: desired})
			s.must(err)
			want, got := afterStep(specOf(before), specOf(previous), specOf(desired), specOf(result.Object))
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("seed %d, round %d (-want +got):\n%s\nfrom %v\nto   %v\nover %v", seed, round, diff, previous["spec"], desired["spec"], before["spec"])
			}
			previous = desired
		}
	}
}

// afterStep returns what a step should leave and what it left, without what may
// go either way: a map that is no longer declared, and others' entries in it.
func afterStep(before, previous, desired, after map[string]string) (want, got map[string]string) {
	want = maps.Clone(before)
	for path, v := range desired {
		if previous[path] != v {
			want[path] = v
		}
	}
	for path, v := range previous {
		if desired[path] != "" {
			continue
		}
		delete(want, path)
		undecided := func(other, _ string) bool {
			return v == "{}" && (other == path || strings.HasPrefix(other, path+".") && previous[other] == "")
		}
		maps.DeleteFunc(want, undecided)
		maps.DeleteFunc(after, undecided)
	}
	return want, after
}

func TestAnUpdateKeepsOthersElementsOfAKeyedList(t *testing.T) {
	s := newScene(t)
	base := s.put(`{apiVersion: v1, kind: PodTemplate, metadata: {name: base, namespace: $ns}, template: {spec: {containers: [{name: c, image: i}]}}}`)
	env := object.Path{"template", "spec", "containers", 0, "env"}
	variables := func(o object.Object) (ours []any, theirs int) {
		all, _ := env.In(o).([]any)
		ours = slices.DeleteFunc(slices.Clone(all), func(item any) bool { return strings.HasPrefix(object.NameOf(item), "THEIRS") })
		return ours, len(all) - len(ours)
	}
	for seed := range uint64(10) {
		random, ref := rand.New(rand.NewPCG(seed, 1)), base.Ref()
		ref.Name = fmt.Sprint("t", seed)
		declare := func() object.Object {
			var list []any
			for _, i := range random.Perm(5)[:1+random.IntN(4)] {
				list = append(list, map[string]any{"name": fmt.Sprint("V", i), "value": fmt.Sprint(random.IntN(2))})
			}
			return named(object.Object{"template": map[string]any{"spec": map[string]any{"containers": []any{
				map[string]any{"name": "c", "image": "i", "env": list},
			}}}}, ref)
		}
		previous := declare()
		created, err := s.engine.Create(s.ample(), Creation{Owner: forcefully, Desired: previous})
		s.must(err)
		for round := range 4 {
			added := previous.With(env, []any{map[string]any{"name": fmt.Sprint("THEIRS", round)}})
			_, err := admin.As("injector").Patch(s.ample(), ref, types.StrategicMergePatchType, added)
			s.must(err)
			desired := declare()
			result, err := s.engine.Update(s.ample(), Change{Owner: forcefully, UID: created.Object.UID(), Previous: previous, Desired: desired})
			s.must(err)
			ours, theirs := variables(result.Object)
			if diff := cmp.Diff(env.In(desired), any(ours)); diff != "" || theirs != round+1 {
				t.Fatalf("seed %d, round %d: %d of theirs are left; ours (-want +got):\n%s", seed, round, theirs, diff)
			}
			if drift := Drift(desired, result.Object, Comparison{Owner: forcefully}); len(drift) > 0 {
				t.Fatalf("seed %d, round %d: drift just after the write: %v", seed, round, drift)
			}
			previous = desired
		}
	}
}
