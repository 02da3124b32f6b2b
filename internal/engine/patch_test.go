package engine

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"hawser.local/hawser/internal/object"
)

// patchSubject is an object of the kind with the given fields, in YAML's flow style.
func patchSubject(t *testing.T, kind, fields string) object.Object {
	t.Helper()
	text, err := yaml.YAMLToJSON([]byte("{" + fields + "}"))
	if err != nil {
		t.Fatal(err)
	}
	body, err := object.Decode(text)
	if err != nil {
		t.Fatal(err)
	}
	version, kind, _ := strings.Cut(kind, " ")
	return body.Overlay(object.Object{"apiVersion": version, "kind": kind, "metadata": map[string]any{"name": "x", "uid": "1"}})
}

// patchOffline revises live as a server that changes nothing would store it. The record goes through its stored form.
func patchOffline(t *testing.T, undo *Undo, desired, live object.Object) object.Object {
	t.Helper()
	if desired != nil {
		desired = Canonical(desired)
	}
	r, err := revise(Patch{Desired: desired, Undo: *undo, Force: true}, live)
	if err != nil {
		t.Fatal(err)
	}
	if *undo, err = ParseUndo(r.confirmed(r.target).Encode()); err != nil {
		t.Fatal(err)
	}
	return r.target
}

func withoutNotes(o object.Object) object.Object {
	for name := range o.Map("metadata", "annotations") {
		if strings.HasPrefix(name, notePrefix) {
			o = o.With(object.Path{"metadata", "annotations", name}, nil)
		}
	}
	if len(o.Map("metadata", "annotations")) == 0 {
		return o.With(object.Path{"metadata", "annotations"}, nil)
	}
	return o
}

func TestPatchMergesAndIsUndone(t *testing.T) {
	for name, c := range map[string]struct{ kind, live, patch, want string }{
		"keys of a map":      {"v1 ConfigMap", "data: {a: old, b: old}", "data: {a: new, c: ''}", "data: {a: new, b: old, c: ''}"},
		"a map that is new":  {"v1 ConfigMap", "", "metadata: {labels: {a: b}}", "metadata: {labels: {a: b}}"},
		"empty collections":  {"v1 Pod", "spec: {containers: [{name: a}]}", "metadata: {labels: {}}, spec: {containers: []}", "spec: {containers: [{name: a}]}"},
		"a list of scalars":  {"v1 Pod", "spec: {containers: [{name: a, args: [p, q]}]}", "spec: {containers: [{name: a, args: [z]}]}", "spec: {containers: [{name: a, args: [z]}]}"},
		"finalizers":         {"v1 Pod", "metadata: {finalizers: [a]}", "metadata: {finalizers: [b]}", "metadata: {finalizers: [a, b]}"},
		"a map for a scalar": {"example.com/v1 Gadget", "spec: {size: 1}", "spec: {size: {min: 2}}", "spec: {size: {min: 2}}"},
		"a variable is one piece": {
			"v1 Pod", "spec: {containers: [{name: a, env: [{name: V, valueFrom: {fieldRef: {fieldPath: p}}}]}]}",
			"spec: {containers: [{name: a, env: [{name: V, value: v}]}]}", "spec: {containers: [{name: a, env: [{name: V, value: v}]}]}",
		},
		"a port without a protocol is TCP": {
			"v1 Service", "spec: {ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]}",
			"spec: {ports: [{port: 53, name: tcp}]}", "spec: {ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP, name: tcp}]}",
		},
		"an element without keys matches only its equal": {
			"v1 Pod", "spec: {tolerations: [{key: a, operator: Exists}]}",
			"spec: {tolerations: [{operator: Exists}]}", "spec: {tolerations: [{key: a, operator: Exists}, {operator: Exists}]}",
		},
		"subjects that share a name": {
			"rbac.authorization.k8s.io/v1 RoleBinding", "subjects: [{kind: ServiceAccount, name: default, namespace: a}]",
			"subjects: [{kind: ServiceAccount, name: default, namespace: b}]",
			"subjects: [{kind: ServiceAccount, name: default, namespace: a}, {kind: ServiceAccount, name: default, namespace: b}]",
		},
		"taints by key and effect": {
			"v1 Node", "spec: {taints: [{key: a, effect: NoSchedule, value: old}, {key: a, effect: NoExecute}]}",
			"spec: {taints: [{key: a, effect: NoSchedule, value: new}]}", "spec: {taints: [{key: a, effect: NoSchedule, value: new}, {key: a, effect: NoExecute}]}",
		},
		"a field that the new strategy forbids": {
			"apps/v1 Deployment", "spec: {strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}}",
			"spec: {strategy: {type: Recreate}}", "spec: {strategy: {type: Recreate}}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			undo, live, desired := NewUndo(), patchSubject(t, c.kind, c.live), patchSubject(t, c.kind, c.patch)
			patched := patchOffline(t, &undo, desired, live)
			if diff := cmp.Diff(patchSubject(t, c.kind, c.want), withoutNotes(patched)); diff != "" {
				t.Errorf("patched (-want +got):\n%s", diff)
			}
			if drift := PatchDrift(Canonical(desired), patched, undo); len(drift) > 0 {
				t.Errorf("drift right after the patch: %v", drift)
			}
			if diff := cmp.Diff(live, withoutNotes(patchOffline(t, &undo, nil, patched))); diff != "" {
				t.Errorf("undone (-want +got):\n%s", diff)
			}
		})
	}
}

func TestPatchUndoesAnySeriesOfRevisions(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		some := func(names string, entry func(name string) string) string {
			var entries []string
			for name := range strings.FieldsSeq(names) {
				if random.IntN(2) == 0 {
					entries = append(entries, entry(name))
				}
			}
			return strings.Join(entries, ", ")
		}
		pod := func(always string) object.Object {
			labels := some("a b c", func(name string) string { return fmt.Sprintf("%s: v%d", name, random.IntN(2)) })
			containers := some("a b c", func(name string) string {
				env := some("A B C", func(name string) string { return fmt.Sprintf("{name: %s, value: v%d}", name, random.IntN(2)) })
				return fmt.Sprintf("{name: %s, image: v%d, env: [%s%s]}", name, random.IntN(2), strings.ReplaceAll(always, "%s", "{name: Z}"), env)
			})
			return patchSubject(t, "v1 Pod", fmt.Sprintf("metadata: {labels: {%s%s}}, spec: {containers: [%s%s]}",
				strings.ReplaceAll(always, "%s", "z: z"), labels, strings.ReplaceAll(always, "%s", "{name: z}"), containers))
		}
		undo, original := NewUndo(), pod("%s, ")
		live := original
		for range 4 {
			desired := pod("")
			live = patchOffline(t, &undo, desired, live)
			if drift := PatchDrift(Canonical(desired), live, undo); len(drift) > 0 {
				t.Fatalf("seed %d: drift right after the patch: %v", seed, drift)
			}
		}
		if diff := cmp.Diff(original, withoutNotes(patchOffline(t, &undo, nil, live))); diff != "" {
			t.Fatalf("seed %d (-want +got):\n%s", seed, diff)
		}
	}
}

func TestPatchesOfOneValueEndInTheOriginal(t *testing.T) {
	original, desired := patchSubject(t, "v1 Secret", "data: {a: b3JpZ2luYWw=}"), patchSubject(t, "v1 Secret", "data: {a: bmV3, b: bmV3}")
	for _, order := range [][]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		undos, live := []Undo{NewUndo(), NewUndo(), NewUndo()}, original
		for i := range undos {
			live = patchOffline(t, &undos[i], desired, live)
		}
		for _, i := range order {
			if !equal(live["data"], desired["data"]) || strings.Contains(fmt.Sprint(live), "b3JpZ2luYWw") {
				t.Fatalf("order %v: before patch %d goes, the Secret is %v", order, i, live)
			}
			live = patchOffline(t, &undos[i], nil, live)
		}
		if diff := cmp.Diff(original, withoutNotes(live)); diff != "" {
			t.Errorf("order %v (-want +got):\n%s", order, diff)
		}
	}
}

func TestPatchAndTheOwnerOfAValue(t *testing.T) {
	for _, c := range []struct {
		owner           string
		force, repair   bool
		refused, warned bool
	}{
		{owner: "helm", refused: true},
		{owner: "helm", force: true},
		{owner: "helm", repair: true, refused: true},
		{owner: "kubectl-edit", refused: true},
		{owner: "kubectl-edit", repair: true},
		{owner: "hawser", force: true, warned: true},
		{owner: "Terraform", warned: true},
		{owner: patchPrefix + "other", warned: true},
		{owner: patchPrefix + "other", force: true, repair: true, refused: true},
	} {
		undo, desired := NewUndo(), Canonical(patchSubject(t, "v1 ConfigMap", "data: {a: ours}"))
		if c.repair {
			patchOffline(t, &undo, desired, patchSubject(t, "v1 ConfigMap", ""))
		}
		live := patchSubject(t, "v1 ConfigMap", "data: {a: theirs}, metadata: {managedFields: [{manager: "+c.owner+", operation: Update, fieldsV1: {'f:data': {'f:a': {}}}}]}")
		r, err := revise(Patch{Desired: desired, Undo: undo, Force: c.force}, live)
		_, refused := errors.AsType[*OverlapError](err)
		if warned := err == nil && len(r.overlaps) > 0; refused != c.refused || warned != c.warned {
			t.Errorf("%+v: refused is %v, and warned is %v", c, refused, warned)
		}
	}
}

// Every later release must read this record, and this note.
func TestPatchFormatsAreStable(t *testing.T) {
	const stored = `{"v":1,"id":"hawser-patch-a","uid":"1","fields":[` +
		`{"at":[{"f":"spec"},{"f":"ports"},{"m":{"port":80}},{"f":"targetPort"}],"was":8080,"ours":["OXfEMbCV"]},` +
		`{"at":[{"f":"spec"},{"f":"selector"}],"made":true},{"at":[{"f":"spec"},{"f":"selector"},{"f":"app"}],"ours":["i4ninumX"]}]}`
	const note = `{"v":1,"rank":1,"manager":"hawser-patch-b","key":"CQAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=","fields":["qgd3Qd0m"]}`
	for annotations, want := range map[string]string{
		"": "ports: [{port: 80, targetPort: 8080}]",
		"hawser.local/hawser-patch-b: '" + note + "'": "ports: [{port: 80, targetPort: 8080}], selector: {app: web}",
	} {
		undo, err := ParseUndo(stored)
		if err != nil || undo.Encode() != stored {
			t.Fatalf("the record reads as %s (%v)", undo.Encode(), err)
		}
		live := patchSubject(t, "v1 Service", "metadata: {annotations: {"+annotations+"}}, spec: {ports: [{port: 80, targetPort: 9090}], selector: {app: web}}")
		if diff := cmp.Diff(patchSubject(t, "v1 Service", "spec: {"+want+"}"), withoutNotes(patchOffline(t, &undo, nil, live))); diff != "" {
			t.Errorf("undone (-want +got):\n%s", diff)
		}
	}
	for text, want := range map[string]string{`{"v":2,"id":"x"}`: "upgrade the provider", `{"v":1,"id":"x","fields":[{}]}`: "backup", `{`: "backup"} {
		if _, err := ParseUndo(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", text, err, want)
		}
	}
}
