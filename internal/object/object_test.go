package object

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func parse(t *testing.T, text string) Object {
	t.Helper()
	o, err := Decode([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func TestWithChangesACopy(t *testing.T) {
	const original = `{"a": {"list": [1, 2]}}`
	for _, c := range []struct {
		path Path
		v    any
		want string
	}{
		{Path{"a", "list", 0}, "x", `{"a": {"list": ["x", 2]}}`},
		{Path{"a", "list", 9}, "x", `{"a": {"list": [1, 2, "x"]}}`},
		{Path{"a", "list", 0}, nil, `{"a": {"list": [2]}}`},
		{Path{"a", "list"}, nil, `{"a": {}}`},
		{Path{"b", "c"}, "x", `{"a": {"list": [1, 2]}, "b": {"c": "x"}}`},
		{Path{"b", "c"}, nil, original},
	} {
		o := parse(t, original)
		if diff := cmp.Diff(parse(t, c.want), o.With(c.path, c.v)) + cmp.Diff(parse(t, original), o); diff != "" {
			t.Errorf("%s = %v:\n%s", c.path, c.v, diff)
		}
	}
}

func TestOverlayMergesMapsAndNamedLists(t *testing.T) {
	base := parse(t, `{"map": {"a": 1}, "args": ["a"], "env": [{"name": "A", "value": "1"}, {"name": "B"}]}`)
	top := parse(t, `{"map": {"b": 2}, "args": ["b"], "env": [{"name": "B", "value": "2"}, {"name": "C"}]}`)
	want := parse(t, `{"map": {"a": 1, "b": 2}, "args": ["b"], "env": [{"name": "A", "value": "1"}, {"name": "B", "value": "2"}, {"name": "C"}]}`)
	if diff := cmp.Diff(want, base.Overlay(top)); diff != "" {
		t.Error(diff)
	}
}

func TestSatisfiedBy(t *testing.T) {
	live := map[string]any(parse(t, `{"a": {"b": 1, "c": 2}, "list": [{"x": 1, "y": 2}]}`))
	for declared, want := range map[string]bool{
		`{"a": {"b": 1}, "list": [{"x": 1}], "none": []}`: true,
		`{"a": {"b": "1"}}`: false,
		`{"list": []}`:      false,
		`{"none": {}}`:      false,
	} {
		if got := SatisfiedBy(map[string]any(parse(t, declared)), live); got != want {
			t.Errorf("%s: got %t", declared, got)
		}
	}
}

func TestDuplicatesPairOneToOne(t *testing.T) {
	pairs := NewPairing([]any{"a", "b", "a", "a"}, []any{"a", "c", "a"}).ByKey(func(item any) string { return fmt.Sprint(item) })
	if diff := cmp.Diff([]int{0, Unpaired, 2, Unpaired}, pairs.Right) + cmp.Diff([]int{0, Unpaired, 2}, pairs.Left); diff != "" {
		t.Error(diff)
	}
}

func TestVersionsNameTheSameObject(t *testing.T) {
	ref := Ref{APIVersion: "example.com/v1", Kind: "Gadget", Namespace: "shop", Name: "g"}
	for other, want := range map[Ref]bool{
		{"example.com/v2", "Gadget", "shop", "g"}: true,
		{"example.org/v1", "Gadget", "shop", "g"}: false,
		{"v1", "Gadget", "shop", "g"}:             false,
		{"example.com/v1", "Gadget", "", "g"}:     false,
	} {
		if ref.Same(other) != want {
			t.Errorf("%#v: want %t", other, want)
		}
	}
}
