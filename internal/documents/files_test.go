package documents

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// enter writes the files to a new folder, and works there.
func enter(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		err := os.MkdirAll(filepath.Dir(name), 0o700)
		if target, isLink := strings.CutPrefix(content, "-> "); err == nil && isLink {
			err = os.Symlink(target, name)
		} else if err == nil {
			err = os.WriteFile(name, []byte(content), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestFolders(t *testing.T) {
	enter(t, map[string]string{
		"app/a.yaml": named("a"), "app/deep/b.JSON": asJSON("b"), "app/empty.yml": "", "app/README.md": "Hello",
		"app/.git/x.yaml": "junk", "app/._a.yaml": "\x00", "app/loop": "-> .", "app/linked": "-> ../other",
		"app/overlay/kustomization.yaml": "namePrefix: prod-\nresources: [../../base]", "app/overlay/patch.yaml": "not read",
		"base/kustomization.yaml": "resources: [d.yaml]", "base/d.yaml": named("d"),
		"other/c.yml": named("c"), "e.txt": named("e"),
	})
	documents, err := Read([]string{"app", "e.txt", "other/c.yml", "app/overlay/kustomization.yaml"}, Text{"yaml[0]", named("f")})
	const want = "Secret a (app/a.yaml, document 1, line 1); Secret b (app/deep/b.JSON, document 1, line 1); " +
		"Secret c (app/linked/c.yml, document 1, line 1); Secret prod-d (app/overlay, document 1); " +
		"Secret e (e.txt, document 1, line 1); Secret f (yaml[0], document 1, line 1)"
	if got := filepath.ToSlash(places(documents)); err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestBadPaths(t *testing.T) {
	enter(t, map[string]string{"good.yaml": head, "notes/a.md": "Hello", "empty.yaml": "# nothing", "links/a.yaml": "-> absent", "big.yaml": ""})
	if err := os.Truncate("big.yaml", MaxBytes+1); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"absent":             "absent: no such file or directory",
		"kustomization.yaml": "kustomization.yaml: no such file or directory",
		"links":              "links/a.yaml: no such file or directory",
		"notes":              "notes: it holds no Kubernetes object.",
		"empty.yaml":         "empty.yaml: it holds no Kubernetes object.",
		"big.yaml":           "big.yaml: the input is larger than the limit",
		"":                   `"": a path cannot be empty`,
		head:                 "a path: it has several lines",
	} {
		if _, err := Read([]string{"good.yaml", path}); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestKustomizationFetchesNothing(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("fetched %s", r.URL) }))
	defer server.Close()
	address := server.URL + "/org/repo?token=hunter2"
	transformer := "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: a}, path: '" + address + "'}"
	for _, kustomization := range []string{
		"resources: ['$url']", "Components: ['git::$url']", "resources: [base]", "patches: [{path: '$url'}]", "openapi: {path: '$url'}",
		"configMapGenerator: [{name: a, files: ['key=$url']}]", "transformers: [transformer.yaml]", fmt.Sprintf("transformers: [%q]", transformer),
	} {
		t.Run(kustomization, func(t *testing.T) {
			enter(t, map[string]string{
				"kustomization.yaml":      strings.ReplaceAll(kustomization, "$url", address),
				"base/kustomization.yaml": "bases: ['" + address + "']", "transformer.yaml": transformer,
			})
			if _, err := Read([]string{"."}); !strings.Contains(fmt.Sprint(err), "names a remote address") || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestKustomizationMayHoldAddressesAndTemplates(t *testing.T) {
	enter(t, map[string]string{
		"kustomization.yaml": `
commonAnnotations: {path: "https://example.invalid/a"}
configMapGenerator: [{name: a, literals: ["url=https://example.invalid"], files: [template.yaml, binary]}]`,
		"template.yaml": "a: {{ b }}", "binary": "\xff\x00",
	})
	documents, err := Read([]string{"."})
	if err != nil || documents[0].Object.Text("data", "template.yaml") != "a: {{ b }}" || documents[0].Object.Text("binaryData", "binary") != "/wA=" {
		t.Errorf("got %v, %v", documents, err)
	}
}

func TestKustomizationErrorsQuoteNoValue(t *testing.T) {
	for kustomization, want := range map[string]string{
		"resources: [absent.yaml]":                                   "absent.yaml",
		"resources: [broken.yaml]":                                   "broken.yaml, document 1, line 1: not valid YAML: an alias",
		"resources: [laughs.yaml]":                                   "aliases expand too far",
		"resources: [nameless.yaml]":                                 "missing metadata.name",
		"resources: [kindless.yaml]":                                 "missing",
		"resources: [\n":                                             "kustomization.yaml, document 1, line 2: not valid YAML",
		"secretGenerator: [{name: a, literals: [a=hunter2, oops]}]":  "expected key=value",
		"secretGenerator: [{name: a, envs: [latin.env]}]":            "latin.env",
		`patches: [{patch: "stringData:\n  a: hunter2\n  b: [\n"}]`:  "unable to parse",
		"patchesStrategicMerge: ['stringData: {a: hunter2}']":        "cannot be built",
		"patches: [{path: kindless.yaml}]":                           "cannot be built",
		"helmCharts: [{name: a, valuesInline: {password: hunter2}}]": "Helm and plugins are not run",
		"generators: [plugin.yaml]":                                  "Helm and plugins are not run",
	} {
		t.Run(kustomization, func(t *testing.T) {
			enter(t, map[string]string{
				"kustomization.yaml": kustomization, "broken.yaml": head + "a: *hunter2", "laughs.yaml": laughs(),
				"nameless.yaml": "{apiVersion: v1, kind: Secret, stringData: {a: hunter2}}", "kindless.yaml": "stringData: {a: hunter2}",
				"latin.env":   "a=hunter2\xe9",
				"plugin.yaml": "{apiVersion: a.io/v1, kind: Plugin, metadata: {name: a}, password: hunter2}",
			})
			_, err := Read([]string{"."})
			t.Log(err)
			// The last is "hun" as Go prints bytes.
			if text := fmt.Sprint(err); !strings.Contains(text, want) || strings.Contains(text, "hunter2") || strings.Contains(text, "104 117 110") {
				t.Errorf("want %s", want)
			}
		})
	}
}
