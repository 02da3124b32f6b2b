package engine

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/testcluster/proxy"
)

func (s *scene) unmarked(kind, name string) object.Object {
	return s.put(fmt.Sprintf("{apiVersion: v1, kind: %s, metadata: {name: %s, namespace: $ns}}", kind, name))
}

func (s *scene) mark(o object.Object) { s.patch(o, "", "metadata: {labels: {mark: set}}") }

func (s *scene) marked() readiness.Goal {
	match, err := readiness.NewFieldMatch("metadata.labels.mark", "set")
	s.must(err)
	return readiness.Goal{Fields: []readiness.FieldMatch{match}}
}

func (s *scene) seated() (n int) {
	s.engine.watches.mu.Lock()
	defer s.engine.watches.mu.Unlock()
	for _, f := range s.engine.watches.open {
		n += len(f.seats)
	}
	return n
}

func TestWaitsShareOneWatch(t *testing.T) {
	s := newScene(t)
	var objects []object.Object
	var results []func() error
	for i := range 20 {
		objects = append(objects, s.unmarked("ConfigMap", fmt.Sprint("c", i)))
		results = append(results, s.startWait(objects[i], s.marked()))
		s.eventually("the wait has joined", func() bool { return s.seated() == i+1 })
	}
	for i, o := range objects {
		s.mark(o)
		s.must(results[i]())
	}
	if requests := s.proxy.Requests(); len(requests) != 1 {
		t.Errorf("want one watch, got %v", requests)
	}
	s.eventually("the watch is closed", func() bool { return s.seated() == 0 })
}

func TestJoiningAWatchMissesNothing(t *testing.T) {
	s := newScene(t)
	before := s.unmarked("ConfigMap", "before")
	s.mark(before)
	opener := s.unmarked("ConfigMap", "opener")
	result := s.startWait(opener, s.marked())
	s.awaitWatch()
	after := s.unmarked("ConfigMap", "after")
	s.mark(after)

	s.must(s.startWait(before, s.marked())())
	s.must(s.startWait(after, s.marked())())
	s.mark(opener)
	s.must(result())
}

func TestSecretsAreWatchedByName(t *testing.T) {
	s := newScene(t)
	secret := s.unmarked("Secret", "ours")
	result := s.startWait(secret, s.marked())
	s.awaitWatch()
	s.mark(secret)
	s.must(result())
	for _, r := range s.proxy.Requests() {
		if r.Query.Get("fieldSelector") != "metadata.name=ours" {
			t.Errorf("sent %s", r)
		}
	}
}

func TestWaitSurvives(t *testing.T) {
	onWatch := func(answer func(http.ResponseWriter)) proxy.Hook {
		return func(w http.ResponseWriter, r *http.Request, cluster http.Handler) {
			if r.URL.Query().Has("watch") {
				answer(w)
			} else {
				cluster.ServeHTTP(w, r)
			}
		}
	}
	var outage atomic.Int64
	for name, fault := range map[string]proxy.Hook{
		"a cut":             nil,
		"forbidden watches": onWatch(func(w http.ResponseWriter) { answerStatus(w, http.StatusForbidden, "Forbidden") }),
		"empty watches":     onWatch(func(http.ResponseWriter) {}),
		"an expired version": onWatch(func(w http.ResponseWriter) {
			_, _ = fmt.Fprint(w, `{"type": "ERROR", "object": {"kind": "Status", "code": 410, "reason": "Expired"}}`)
		}),
		"an outage": func(w http.ResponseWriter, r *http.Request, cluster http.Handler) {
			if outage.Add(1) <= 6 {
				panic(http.ErrAbortHandler)
			}
			cluster.ServeHTTP(w, r)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			o := s.unmarked("ConfigMap", "a")
			result := s.startWait(o, s.marked())
			s.awaitWatch()
			s.proxy.Intercept(fault)
			s.proxy.CutConnections()
			s.eventually("another watch", func() bool { return s.watchesOpened() > 1 })
			s.mark(o)
			s.must(result())
		})
	}
}

func TestWaitThatCannotSee(t *testing.T) {
	t.Run("behind a lost proxy", func(t *testing.T) {
		s := newScene(t)
		s.proxy.Intercept(func(w http.ResponseWriter, r *http.Request, _ http.Handler) { http.NotFound(w, r) })
		_, err := s.engine.Wait(s.within(2*time.Second), s.unmarked("ConfigMap", "a"), s.marked())
		s.wantWaitError(err, true, "metadata.labels.mark is not set. The last attempt to read it failed: ", "answered 404")
	})
	t.Run("during an outage", func(t *testing.T) {
		s := newScene(t)
		s.proxy.Intercept(s.proxy.Outage(time.Hour))
		_, err := s.engine.Wait(s.within(3*time.Second), s.unmarked("ConfigMap", "a"), s.marked())
		s.wantWaitError(err, true, "The last attempt to read it failed: ", "cannot be reached")
	})
	t.Run("without the right to read", func(t *testing.T) {
		s := newScene(t)
		s.proxy.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			answerStatus(w, http.StatusForbidden, "Forbidden")
		})
		if err := s.startWait(s.unmarked("ConfigMap", "a"), s.marked())(); !apierrors.IsForbidden(err) {
			t.Errorf("got %v", err)
		}
	})
	t.Run("pods or events", func(t *testing.T) {
		s := newScene(t)
		s.proxy.Intercept(func(w http.ResponseWriter, r *http.Request, cluster http.Handler) {
			if strings.Contains(r.URL.Path, "/deployments") {
				cluster.ServeHTTP(w, r)
			} else {
				answerStatus(w, http.StatusForbidden, "Forbidden")
			}
		})
		_, err := s.engine.Wait(s.within(3*time.Second), s.put(workload("Deployment", "app:1", "", "nodeSelector: {a: b},")), untilReady)
		s.wantWaitError(err, true, "0 of 1 new pods are ready.")
	})
}
