package bundle

import (
	"reflect"
	"strings"
	"testing"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// What these tests pin is in users' states and clusters. Add a format; change none.

func TestPrivateStateOfFormat1(t *testing.T) {
	const private = `{"v":1,"at":["https://a","c1"],"r":"s","salt":"S",` +
		`"objects":{"Job.batch/shop/seed":{"api":"batch/v1","uid":"u1","baseline":["b"],"unready":true,"fleeting":true}},` +
		`"spared":["ConfigMap/shop/kept"],"next":{"name":"shop","cluster":"","keys":["Namespace/shop"]}}`
	state := value.Object{"instance": "i1", "status": unfinished, "objects": value.Object{"Job.batch/shop/seed": "0123456789ab (drifted: spec.suspend)"}}
	l, err := openLedger(resource.Instance{State: state, Private: []byte(private)})
	if err != nil {
		t.Fatal(err)
	}
	if r := l.Records["Job.batch/shop/seed"]; r.UID != "u1" || r.digest() != "0123456789ab" || !r.Unready || !r.Fleeting {
		t.Errorf("the record is %+v", r)
	}
	if again := l.close(state, unfinished); string(again.Private) != private || !value.Equal(again.State, state) {
		t.Errorf("it is written back as %s and %v", again.Private, again.State)
	}
	if _, err := openLedger(resource.Instance{State: state, Private: []byte(`{"v":2,"objects":[]}`)}); err == nil || !strings.Contains(err.Error(), "newer Hawser") {
		t.Errorf("a later format gave %v", err)
	}
}

func TestStampOfFormat1(t *testing.T) {
	marked := object.Object{"metadata": map[string]any{
		"labels":      map[string]any{"hawser.local/bundle": "shop"},
		"annotations": map[string]any{"hawser.local/stamp": "v1/i1"},
	}}
	if mark := (stamp{"shop", "i1"}); !reflect.DeepEqual(mark.on(nil), marked) || stampOf(marked) != mark {
		t.Errorf("the stamp is written as %v and read as %v", mark.on(nil), stampOf(marked))
	}
	later := marked.With(object.Path{"metadata", "annotations", "hawser.local/stamp"}, "v2/i1")
	if l := (&ledger{instance: "i1"}); !l.stamped(marked) || l.owns("", later) {
		t.Error("only this format's stamp should count as ours")
	}
}

func TestKeys(t *testing.T) {
	for k, ref := range map[key]object.Ref{
		"Namespace/shop":           {APIVersion: "v1", Kind: "Namespace", Name: "shop"},
		"Deployment.apps/shop/web": {APIVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: "web"},
		"ClusterRole.rbac.authorization.k8s.io/system:a.b c": {APIVersion: "rbac.authorization.k8s.io/v1", Kind: "ClusterRole", Name: "system:a.b c"},
	} {
		if keyOf(ref) != k || k.ref() != ref {
			t.Errorf("%v has the key %q, and %q stands for %v", ref, string(keyOf(ref)), string(k), k.ref())
		}
	}
}

func TestDigests(t *testing.T) {
	in := &input{name: "shop", revision: int64(1)}
	digest := func(kind, data, salt string, from origin) any {
		o := object.Object{"apiVersion": "v1", "kind": kind, "metadata": map[string]any{"name": "a"}, "data": map[string]any{"a": data}}
		return in.digest(&member{object: o, origin: from, known: true}, salt)
	}
	for _, c := range []struct {
		what      string
		got, want any
	}{
		{"a file", digest("ConfigMap", "b", "", fromFile), "09fca15a78bb"},
		{"a file, with a salt", digest("ConfigMap", "b", "S", fromFile), "09fca15a78bb"},
		{"a Secret", digest("Secret", "b", "S", fromFile), "76d415f74228"},
		{"a Secret before there is a salt", digest("Secret", "b", "", fromFile), value.Unknown{}},
		{"inline input before there is a salt", digest("ConfigMap", "b", "", inline), value.Unknown{}},
		{"write-only input", digest("Secret", "b", "S", writeOnly), "f15db285797f"},
		{"other write-only input", digest("Secret", "c", "S", writeOnly), "f15db285797f"},
	} {
		if c.got != c.want {
			t.Errorf("%s has the digest %v, want %v", c.what, c.got, c.want)
		}
	}
}
