package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"hawser.local/hawser/internal/testcluster/proxy"
)

// must ends the test if there is an error.
func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type outcome[T any] struct {
	value T
	err   error
}

// try(f()).or(t) gives f's value, or ends the test with its error.
func try[T any](value T, err error) outcome[T] { return outcome[T]{value, err} }

func (o outcome[T]) or(t *testing.T) T {
	t.Helper()
	must(t, o.err)
	return o.value
}

func expectEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func expectContains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%s", part, text)
		}
	}
}

func expectOnlyReads(t *testing.T, p *proxy.Proxy) {
	t.Helper()
	if writes := p.Writes(); len(writes) > 0 {
		t.Errorf("the cluster was written to: %v", writes)
	}
}

// eventually waits for a condition. Its limit only ends a test that is stuck.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
