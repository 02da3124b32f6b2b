package engine

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/testcluster"
	"hawser.local/hawser/internal/testcluster/proxy"
)

// admin is the package's one control plane.
var admin *testcluster.Cluster

func TestMain(m *testing.M) {
	if err := withCluster(m); err != nil {
		log.Fatal(err)
	}
}

func withCluster(m *testing.M) error {
	dir, err := os.MkdirTemp("", "engine")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if admin, err = testcluster.Start(context.Background(), dir, testcluster.Full); err != nil {
		return err
	}
	defer admin.Stop()
	m.Run()
	return nil
}

// scene is one test's namespace, and an engine whose requests pass a proxy.
type scene struct {
	testing.TB
	ns     string
	engine *Engine
	proxy  *proxy.Proxy
}

var scenes atomic.Int64

// newScene marks the test as parallel.
func newScene(t *testing.T) *scene {
	t.Parallel()
	return setScene(t)
}

func setScene(t testing.TB) *scene {
	s := &scene{TB: t, ns: fmt.Sprint("ns", scenes.Add(1))}
	s.must(admin.CreateNamespace(t.Context(), s.ns))
	var err error
	s.proxy, err = proxy.Start(admin, 0)
	s.must(err)
	t.Cleanup(s.proxy.Close)
	s.logIn(admin.Token)
	return s
}

func (s *scene) logIn(token string) {
	settings := cluster.Settings{Host: &s.proxy.URL, Token: token, ClusterCACertificate: admin.CA}
	client, err := cluster.NewFleet(cluster.Settings{}, map[string]cluster.Settings{"test": settings}, false).Client("test")
	s.must(err)
	s.engine = New(client)
}

// confine takes away the engine's rights outside the namespace.
func (s *scene) confine() {
	token, err := admin.ConfinedToken(s.Context(), s.ns)
	s.must(err)
	s.logIn(token)
}

func (s *scene) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// put applies YAML, in which $ns is the namespace, as the administrator.
func (s *scene) put(document string) object.Object {
	s.Helper()
	o, err := testcluster.Parse(strings.ReplaceAll(document, "$ns", s.ns))
	s.must(err)
	live, err := admin.Apply(s.Context(), o)
	s.must(err)
	return live
}

// patch merges YAML into an object or, with "status", into that subresource.
func (s *scene) patch(o object.Object, subresource, patch string) object.Object {
	s.Helper()
	fields, err := testcluster.Parse(patch)
	s.must(err)
	live, err := admin.Subresource(subresource).Patch(s.Context(), o.Ref(), types.MergePatchType, fields)
	s.must(err)
	return live
}

// within gives a context for a call that is expected to run out of time.
func (s *scene) within(limit time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(s.Context(), limit)
	s.Cleanup(cancel)
	return ctx
}

// ample gives a context for a call that is not.
func (s *scene) ample() context.Context { return s.within(time.Minute) }

func (s *scene) eventually(what string, holds func() bool) {
	s.Helper()
	for ctx := s.ample(); !holds(); {
		if !cluster.Sleep(ctx, 20*time.Millisecond) {
			s.Fatal("never happened: " + what)
		}
	}
}

// start runs a call in the background, and returns a function that awaits its result.
func (s *scene) start(call func() error) func() error {
	result := sync.OnceValue(call)
	go result() //nolint:errcheck // The caller gets the same result.
	return result
}

func (s *scene) watchesOpened() (n int) {
	for _, r := range s.proxy.Requests() {
		if r.Query.Has("watch") {
			n++
		}
	}
	return n
}

func (s *scene) awaitWatch() {
	s.Helper()
	s.eventually("a watch", func() bool { return s.watchesOpened() > 0 })
}

// wantWaitError checks an error's kind, and that its text has each part.
func (s *scene) wantWaitError(err error, timedOut bool, parts ...string) {
	s.Helper()
	if failure, ok := errors.AsType[*WaitError](err); !ok || failure.TimedOut != timedOut {
		s.Fatalf("want a WaitError with TimedOut %t, got %#v", timedOut, err)
	}
	s.Log(err)
	for _, part := range parts {
		if part = strings.ReplaceAll(part, "$ns", s.ns); !strings.Contains(err.Error(), part) {
			s.Errorf("the error lacks %q", part)
		}
	}
}

// widgets installs a custom kind in a group of the test's own.
func (s *scene) widgets(version string) object.Object {
	definition := s.put(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.$ns.example.com},
		spec: {group: $ns.example.com, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [` + version + `]}}`)
	s.eventually("the kind is served", func() bool {
		_, err := admin.List(s.Context(), s.ns+".example.com/v1", "Widget", s.ns)
		return err == nil
	})
	return definition
}

const (
	freeForm      = "schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}"
	plainVersion  = "{name: v1, served: true, storage: true, " + freeForm + "}"
	statusVersion = "{name: v1, served: true, storage: true, subresources: {status: {}}, " + freeForm + "}"
	aWidget       = "{apiVersion: $ns.example.com/v1, kind: Widget, metadata: {name: w, namespace: $ns}, spec: {size: 1}}"
)

var untilReady = readiness.Goal{Ready: true}

func answerStatus(w http.ResponseWriter, code int, reason string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_, _ = fmt.Fprintf(w, `{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": %d, "reason": %q, "message": %[2]q}`, code, reason)
}
