package documents

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"k8s.io/apimachinery/pkg/util/yaml"
	"pgregory.net/rapid"

	"hawser.local/hawser/internal/object"
)

const head = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n"

func named(name string) string { return strings.Replace(head, "name: a", "name: "+name, 1) }

func asJSON(name string) string {
	return fmt.Sprintf(`{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": %q}}`, name)
}

func places(documents []Document) string {
	var all []string
	for _, d := range documents {
		all = append(all, fmt.Sprintf("%s (%s)", d.Object.Ref(), d.Source))
	}
	return strings.Join(all, "; ")
}

func TestEveryObjectIsFound(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"empty":              {"# nothing\n---\n\n---\nnull\n", ""},
		"documents":          {"---\n# note\n" + head + "--- # b\n# only this\n---\n\n" + named("b"), "Secret a (in, document 1, line 3); Secret b (in, document 2, line 10)"},
		"directive and ends": {"%YAML 1.2\n---\n" + head + "...\n" + named("b"), "Secret a (in, document 1, line 3); Secret b (in, document 2, line 7)"},
		"on a separator":     {head + "--- " + asJSON("b"), "Secret a (in, document 1, line 1); Secret b (in, document 1, line 1)"},
		"JSON stream":        {asJSON("a") + asJSON("b") + "\n\n\t" + asJSON("c"), "Secret a (in, document 1, line 1); Secret b (in, document 2, line 1); Secret c (in, document 3, line 3)"},
		"JSON among YAML":    {asJSON("a") + " # note\n---\n{apiVersion: v1, kind: Pod, metadata: {name: b}}", "Secret a (in, document 1, line 1); Pod b (in, document 2, line 3)"},
		"List":               {"kind: List\nitems:\n- " + asJSON("a") + "\n- {kind: List, items: [" + asJSON("b") + "]}", "Secret a (in, document 1, item 1, line 1); Secret b (in, document 1, item 1, line 1)"},
		"RoleList":           {"apiVersion: rbac/v1\nkind: RoleList\nitems: [{metadata: {name: a}}]", "Role a (in, document 1, item 1, line 1)"},
		"empty Lists":        {"kind: List\n---\nkind: RoleList\nitems: null", ""},
		"not a List":         {"apiVersion: a.io/v1\nkind: AllowList\nmetadata: {name: a}", "AllowList a (in, document 1, line 1)"},
	} {
		documents, err := Parse("in", c.text)
		if got := places(documents); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

const tricky = head + `base: &base {a: 1, b: é}
merged: {<<: *base, a: 2}
scalars: [yes, off, n, "yes", 0644, 0x1F, 1_000, 1e3, 1.0, 1.5, ~, 2026-01-02, 12:30, 9007199254740993, 18446744073709551615]
keys: {on: 1, 80: 2, 1.5: 3}
twice: 1
twice: 2
script: |
  one
  ---
  two
---
` + head + "last: |\n  no newline"

func objectsOf(t *testing.T, text string) (objects []object.Object) {
	t.Helper()
	documents, err := Parse("in", text)
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range documents {
		objects = append(objects, d.Object)
	}
	return objects
}

func TestValuesAreThoseOfKubectl(t *testing.T) {
	kubectl := yaml.NewYAMLOrJSONDecoder(strings.NewReader(tricky), 4096)
	objects := objectsOf(t, tricky)
	for _, got := range objects {
		var raw json.RawMessage
		if err := kubectl.Decode(&raw); err != nil {
			t.Fatal(err)
		}
		want, _ := object.Decode(raw)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
	if o := objects[0]; len(objects) != 2 || o["script"] != "one\n---\ntwo\n" || o["scalars"].([]any)[13] != int64(9007199254740993) {
		t.Errorf("got %v", objects)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(tricky, "\n", "\r\n"))
		return text
	}
	for name, text := range map[string]string{
		"BOM":       "\ufeff" + tricky,
		"joined":    strings.ReplaceAll(tricky, "\n---\n", "\n\ufeff---\n\ufeff"),
		"CRLF":      strings.ReplaceAll(tricky, "\n", "\r\n"),
		"CR":        strings.ReplaceAll("# note\n"+tricky, "\n", "\r"),
		"UTF-16 LE": utf16(unicode.LittleEndian),
		"UTF-16 BE": utf16(unicode.BigEndian),
	} {
		if diff := cmp.Diff(objectsOf(t, tricky), objectsOf(t, text)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestErrorsGiveThePlaceAndNoValue(t *testing.T) {
	for text, want := range map[string]string{
		head + "a: b: hunter2":                    "line 8: not valid YAML: mapping values are not allowed in this context",
		head + "a:\n  b: 1\n c: hunter2":          "line 10: not valid YAML: did not find expected key",
		head + "a:\n\tb: hunter2":                 "line 9: not valid YAML: found character that cannot start any token. Indent with spaces",
		head + "a: *hunter2":                      "line 5: not valid YAML: an alias has no anchor before it.",
		head + "a: &hunter2 [*hunter2]":           "line 5: not valid YAML: an alias has no anchor before it.",
		head + "a: !!int hunter2":                 "line 5: not valid YAML: a value does not fit its !! tag",
		head + "a: {{ hunter2 }}":                 "line 5: not valid YAML: a key is a map or a list.",
		head + "a: {~: hunter2}":                  "line 5: a key is null.",
		head + "a: {on: hunter2, 'true': b}":      "line 5: two keys of one map mean the same",
		head + "a:\u00a0b\nc: hunter2":            "line 9: not valid YAML: could not find expected ':'. The document has a no-break space",
		head + "// a\nc: hunter2":                 "line 9: not valid YAML: could not find expected ':'. A comment starts with #",
		"```yaml\n" + head:                        "line 5: not valid YAML: found character that cannot start any token. Remove the Markdown fence",
		head + "a: .inf":                          "line 5: JSON has no .inf or .nan.",
		head + head:                               "line 5: kind and metadata are given twice.",
		"  kind: List\nrest: hunter2":             "line 6: not valid YAML: did not find expected <document start>",
		"hunter2":                                 "line 5: this is not a Kubernetes object: expected a map",
		"kind: Secret\nmetadata: {}":              "line 5: this is not a Kubernetes object: it has no apiVersion",
		"kind: List\nitems: [hunter2]":            "item 1, line 5: this is not a Kubernetes object",
		"kind: List\nitems: hunter2":              "line 5: items must be a list",
		named("a, namespace: no"):                 "line 5: metadata.namespace must be a string.",
		head + "a: " + strings.Repeat("[", 20000): "line 8: it is nested deeper than the limit of 200 levels",
	} {
		_, err := Parse("in", head+"---\n"+text)
		if err == nil || !strings.HasPrefix(err.Error(), "in, document 2, "+want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.80q:\ngot  %v\nwant %s", text, err, want)
		}
	}
	if _, err := Parse("in", asJSON("a")+"\n"+`{"a": "hunter2`); fmt.Sprint(err) != "in, document 2, line 2: the JSON that starts here is not valid" {
		t.Errorf("got %v", err)
	}
	if _, err := Parse("in", head+"a: caf\xe9"); fmt.Sprint(err) != "in, line 4: this is not UTF-8 text. Save it as UTF-8" {
		t.Errorf("got %v", err)
	}
}

func TestParseOne(t *testing.T) {
	for text, want := range map[string]string{
		"---\n" + head + "---\n": "<nil>",
		"# nothing":              "in: it holds no Kubernetes object",
		head + "---\n" + head:    "in, document 2, line 5: one object is expected, but there are 2",
	} {
		if _, err := ParseOne("in", text); fmt.Sprint(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func laughs() string {
	lines := []string{head + "l0: &l0 [a, a]"}
	for i := 1; i < 40; i++ {
		lines = append(lines, fmt.Sprintf("l%d: &l%[1]d [*l%d, *l%[2]d]", i, i-1))
	}
	return strings.Join(lines, "\n")
}

func TestLimits(t *testing.T) {
	repeated := head + "a: &a " + strings.Repeat("x", 100_000) + "\nb: [" + strings.Repeat("*a,", 100) + "]\n---\n"
	for name, c := range map[string]struct{ text, want string }{
		"size":            {strings.Repeat(" ", MaxBytes+1), "larger than the limit of 64 MiB"},
		"documents":       {strings.Repeat("{}\n", MaxObjects+1), "more than the limit of 50000 objects"},
		"items":           {`{"apiVersion": "v1", "kind": "PodList", "items": [` + strings.Repeat(`{"metadata": {}},`, MaxObjects) + `{"metadata": {}}]}`, "more than the limit of 50000 objects"},
		"depth":           {head + "a: " + strings.Repeat("[", MaxDepth+1) + strings.Repeat("]", MaxDepth+1), "nested deeper"},
		"nested aliases":  {laughs(), "aliases expand too far"},
		"aliases, in sum": {strings.Repeat(repeated, 200), "aliases expand too far"},
	} {
		if _, err := Parse("in", c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	objectsOf(t, repeated)
}

func TestSplitHooks(t *testing.T) {
	for hook, applied := range map[string]bool{
		"": true, "pre-install": true, "post-upgrade, pre-delete": true,
		"test": false, "test-success": false, "pre-delete, Post-Delete": false, "pre-rollback": false,
	} {
		documents, _ := Parse("in", named(fmt.Sprintf("a, annotations: {helm.sh/hook: %q}", hook)))
		if wanted, hooks := SplitHooks(documents); len(wanted)+len(hooks) != 1 || (len(wanted) == 1) != applied {
			t.Errorf("%q: got %v, %v", hook, wanted, hooks)
		}
	}
}

func TestEncode(t *testing.T) {
	o := objectsOf(t, head+"b: null\na: ['yes', 9007199254740993]")[0]
	const want = "---\na:\n- \"yes\"\n- 9007199254740993\napiVersion: v1\nb: null\nkind: Secret\nmetadata:\n  name: a\n"
	if got, err := EncodeAll([]object.Object{o, o}); got != want+want {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := EncodeAll([]object.Object{o, {}}); fmt.Sprint(err) != "element 1: this is not a Kubernetes object: it has no apiVersion" {
		t.Errorf("got %v", err)
	}
}

func TestWhatIsEncodedReadsBack(t *testing.T) {
	words := rapid.SampledFrom([]string{"---", "...", "\n", "\r", " ", "#", "yes", "1e3", "0644", "<<", "kind:", "\ufeff", "~", "é", "\x00", "2026-01-02"})
	text := rapid.Map(rapid.SliceOfN(words, 0, 5), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(rt *rapid.T) {
		o := objectsOf(t, head)[0]
		o["z"] = map[string]any{"k" + text.Draw(rt, "key"): []any{rapid.Int64().Draw(rt, "number"), text.Draw(rt, "value")}}
		encoded, err := EncodeAll([]object.Object{o, o})
		if err != nil {
			rt.Fatal(err)
		}
		documents, err := Parse("in", encoded)
		if err != nil || len(documents) != 2 || !cmp.Equal(o, documents[0].Object) || !cmp.Equal(o, documents[1].Object) {
			rt.Fatalf("%q: got %v, %v", encoded, documents, err)
		}
	})
}

func BenchmarkTenThousandObjects(b *testing.B) {
	text := strings.Repeat(head+"data:\n"+strings.Repeat("  key: some value that is long enough\n", 15)+"---\n", 10_000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := Parse("in", text); err != nil {
			b.Fatal(err)
		}
	}
}
