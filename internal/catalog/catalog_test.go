package catalog_test

import (
	"encoding/json"
	"net/http"
	"reflect"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
)

func TestLookupAgreesWithDiscovery(t *testing.T) {
	var groups metav1.APIGroupList
	discover(t, "/apis", &groups)
	roots := []string{"/api/v1"}
	for _, group := range groups.Groups {
		if !catalog.Builtin(group.Name) {
			t.Errorf("the group %s is not known as built in", group.Name)
		}
		for _, version := range group.Versions {
			roots = append(roots, "/apis/"+version.GroupVersion)
		}
	}
	for _, root := range roots {
		var served metav1.APIResourceList
		discover(t, root, &served)
		for _, want := range served.APIResources {
			// A Binding is a request to schedule a pod, and no object.
			if strings.Contains(want.Name, "/") || want.Kind == "Binding" {
				continue
			}
			if got := catalog.Lookup(served.GroupVersion, want.Kind); got == nil || got.Plural != want.Name || got.Namespaced != want.Namespaced {
				t.Errorf("%s %s: got %+v, want %s with Namespaced %t", served.GroupVersion, want.Kind, got, want.Name, want.Namespaced)
			}
		}
	}
}

func discover(t *testing.T, path string, into any) {
	t.Helper()
	answer, err := server.Do(t.Context(), http.MethodGet, path, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(answer, into); err != nil {
		t.Fatal(err)
	}
}

func TestLookupKnowsNothingElse(t *testing.T) {
	for _, ref := range []object.Ref{
		{APIVersion: "batch/v1beta1", Kind: "CronJob"},
		{APIVersion: "serving.knative.dev/v1", Kind: "Service"},
		{APIVersion: "authentication.k8s.io/v1", Kind: "TokenRequest"},
	} {
		if got := catalog.Lookup(ref.APIVersion, ref.Kind); got != nil {
			t.Errorf("%s %s: got %+v", ref.APIVersion, ref.Kind, got)
		}
	}
	if !catalog.Builtin("") || catalog.Builtin("gateway.networking.k8s.io") {
		t.Error("the core group is built in, and the Gateway API is not")
	}
}

func TestByAPI(t *testing.T) {
	for _, c := range []struct{ kind, path, want string }{
		{"Deployment", "spec.template.spec.containers", "container"},
		{"PersistentVolume", "spec.cephfs", "ceph_fs"},
		{"ValidatingAdmissionPolicy", "spec.matchConstraints.objectSelector.matchLabels", "match_labels"},
		{"Secret", "data", "data"},
		{"Secret", "", ""},
		{"Secret", "data.key", ""},
		{"Pod", "spec.volumes.path", ""},
	} {
		got := ""
		if field := fieldAt(kindOf(t, c.kind), c.path); field != nil {
			got = field.Name
		}
		if got != c.want {
			t.Errorf("%s %q: got %q, want %q", c.kind, c.path, got, c.want)
		}
	}
}

func fieldAt(kind *catalog.Kind, path string) *catalog.Field {
	field := &catalog.Field{Struct: kind.Body}
	for name := range strings.SplitSeq(path, ".") {
		if field = field.Struct.ByAPI(name); field == nil {
			return nil
		}
	}
	return field
}

func TestFieldsAreCoherent(t *testing.T) {
	for _, typed := range catalog.Types {
		walk(typed.Body, typed.Name, func(path string, f *catalog.Field, siblings *catalog.Struct) {
			for fault, found := range faultsOf(f, siblings) {
				if found {
					t.Errorf("%s: %s", path, fault)
				}
			}
		})
		walk(typed.Kind.Status, typed.Name+".status", func(path string, f *catalog.Field, _ *catalog.Struct) {
			if !f.Is(catalog.ReadOnly) {
				t.Errorf("%s is not read-only", path)
			}
		})
	}
}

func faultsOf(f *catalog.Field, siblings *catalog.Struct) map[string]bool {
	nested := f.Encoding == catalog.Nested
	dangles := func(c *catalog.Condition) bool { return c != nil && siblings.ByAPI(c.Sibling) == nil }
	misfits := func(value any) bool {
		return value != nil && (f.Shape != catalog.Single || hclType(value) != scalarType(f))
	}
	lostKey := false
	for _, key := range f.Keys {
		lostKey = lostKey || f.Struct.ByAPI(key) == nil
	}
	return map[string]bool{
		"Struct and Nested disagree":        nested != (f.Struct != nil) || nested && f.Shape == catalog.Map,
		"API and Unsent disagree":           !nested && (f.API == "") != f.Is(catalog.Unsent),
		"required, yet may be left out":     f.Is(catalog.Required) && (f.Default != nil || f.Is(catalog.ReadOnly|catalog.ServerAssigned|catalog.ServerFilled)),
		"the flag is for the other shape":   nested && f.Is(catalog.ServerAssigned|catalog.ZeroIsUnset) || !nested && f.Is(catalog.ServerFilled|catalog.FanOut),
		"a default of the wrong type":       misfits(f.Default) || misfits(f.Former),
		"a condition on no sibling":         dangles(f.OnlyWhen) || dangles(f.AssignedWhen),
		"a key that is no field":            lostKey,
		"a description is missing, or long": f.Description == "" || len(f.Description) > 400,
	}
}

func hclType(value any) string {
	return map[reflect.Kind]string{reflect.String: "string", reflect.Bool: "bool", reflect.Int64: "number"}[reflect.TypeOf(value).Kind()]
}

func scalarType(f *catalog.Field) string {
	if name, ok := map[catalog.Encoding]string{catalog.Boolean: "bool", catalog.Integer: "number", catalog.Real: "number"}[f.Encoding]; ok {
		return name
	}
	return "string"
}

func TestCPUShorthandIsWhatTheServerMakesOfIt(t *testing.T) {
	var shorthand *catalog.Shorthand
	for _, typed := range catalog.Types {
		walk(typed.Body, typed.Name, func(path string, f *catalog.Field, _ *catalog.Struct) {
			if path == "kubernetes_horizontal_pod_autoscaler.spec.target_cpu_utilization_percentage" {
				shorthand = f.Shorthand
			}
		})
	}
	created, err := server.Create(t.Context(), draft(catalog.Lookup("autoscaling/v1", "HorizontalPodAutoscaler"),
		parse(t, "spec: {maxReplicas: 2, targetCPUUtilizationPercentage: 55, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}")))
	if err != nil {
		t.Fatal(err)
	}
	ref := created.Ref()
	ref.APIVersion = "autoscaling/v2"
	stored, err := server.Get(t.Context(), ref)
	if err != nil {
		t.Fatal(err)
	}
	want := stored.Get("spec", shorthand.For).([]any)
	if got, err := shorthand.Expand(55); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("Expand: got %v, %v; want %v", got, err, want)
	}
	if got, ok := shorthand.Match(want); !ok || got != 55 {
		t.Errorf("Match: got %d, %t; want 55", got, ok)
	}
	for _, other := range []any{nil, []any{}, append(want, want...)} {
		if got, ok := shorthand.Match(other); ok {
			t.Errorf("%v matches as %d", other, got)
		}
	}
}
