package engine

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster"
)

func TestCanonical(t *testing.T) {
	for _, c := range [][2]string{
		{`{apiVersion: v1, kind: Namespace, metadata: {name: 7, namespace: x, uid: u, creationTimestamp: null}, status: {phase: Active}}`,
			`{apiVersion: v1, kind: Namespace, metadata: {name: "7"}}`},
		{`{apiVersion: v1, kind: Secret, data: {a: YQ==, b: YQ==}, stringData: {b: b, c: 1}}`,
			`{apiVersion: v1, kind: Secret, data: {a: YQ==, b: Yg==, c: MQ==}}`},
		{`{apiVersion: v1, kind: Pod, spec: {hostPID: "true", containers: [{ports: [{containerPort: "80"}], resources: {limits: {cpu: 0.5}}}]}}`,
			`{apiVersion: v1, kind: Pod, spec: {hostPID: true, containers: [{ports: [{containerPort: 80}], resources: {limits: {cpu: 500m}}}]}}`},
		{`{apiVersion: example.com/v1, kind: Secret, metadata: {labels: {a: true}}, stringData: {port: "80", none: null}}`,
			`{apiVersion: example.com/v1, kind: Secret, metadata: {labels: {a: "true"}}, stringData: {port: "80"}}`},
	} {
		declared, err := testcluster.Parse(c[0])
		want, wantErr := testcluster.Parse(c[1])
		if err != nil || wantErr != nil {
			t.Fatal(err, wantErr)
		}
		if diff := cmp.Diff(want, Canonical(declared)); diff != "" {
			t.Errorf("%s:\n%s", c[0], diff)
		}
	}
}

// Digests are kept in private state, so another result would show as drift after an upgrade.
func TestTheBaselinesDigestIsStable(t *testing.T) {
	if got := digest(object.Path{"spec", 0, "x"}, map[string]any{"b": int64(1), "a": []any{"c", 0.5}}, nil); got != "nPyddOEL" {
		t.Errorf("got %q", got)
	}
}
