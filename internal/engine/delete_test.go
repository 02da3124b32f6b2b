package engine

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"hawser.local/hawser/internal/object"
)

const heldMap = "{apiVersion: v1, kind: ConfigMap, metadata: {name: held, namespace: $ns, finalizers: [example.com/slow]}}"

func deletionOf(o object.Object) Deletion { return Deletion{Ref: o.Ref(), UID: o.UID()} }

func (s *scene) wantPresence(o object.Object, want bool) {
	s.Helper()
	live, err := admin.Get(s.Context(), o.Ref())
	if !objectNotFound(err) {
		s.must(err)
	}
	if present := live.UID() == o.UID(); present != want {
		s.Errorf("%s: present is %t", o.Ref(), present)
	}
}

func TestDeleteTakesOneRequestWhereItCan(t *testing.T) {
	s := newScene(t)
	s.confine()
	for _, o := range []object.Object{
		s.unmarked("ConfigMap", "a"),
		s.unmarked("ServiceAccount", "a"),
		s.put(aJob("app:1", "suspend: true,")),
		s.put("{apiVersion: v1, kind: Pod, metadata: {name: a, namespace: $ns}, spec: {nodeSelector: {a: b}, containers: [{name: a, image: a}]}}"),
	} {
		for range 2 {
			s.proxy.Reset()
			s.must(s.engine.Delete(s.ample(), deletionOf(o)))
			s.wantPresence(o, false)
			if requests := s.proxy.Requests(); len(requests) != 1 {
				t.Errorf("%s: sent %v", o.Ref(), requests)
			}
		}
	}
}

func TestDeleteSparesANamesake(t *testing.T) {
	s := newScene(t)
	ours := s.unmarked("ConfigMap", "held")
	s.must(admin.Delete(s.Context(), ours.Ref()))
	theirs := s.put(heldMap)
	s.must(s.engine.Delete(s.ample(), Deletion{Ref: ours.Ref(), UID: ours.UID(), RemoveFinalizers: true}))
	if err := s.engine.Delete(s.ample(), Deletion{Ref: ours.Ref()}); err == nil || !strings.Contains(err.Error(), "its uid is not known") {
		t.Errorf("got %v", err)
	}
	if live, _ := admin.Get(s.Context(), ours.Ref()); live.ResourceVersion() != theirs.ResourceVersion() {
		t.Errorf("it became %v", live)
	}
}

func TestDeleteWaitsForFinalizers(t *testing.T) {
	s := newScene(t)
	held := s.put(heldMap)
	s.wantWaitError(s.engine.Delete(s.within(time.Second), deletionOf(held)), true,
		"ConfigMap $ns/held is still being deleted\n\nIt is held by the finalizer \"example.com/slow\".")
	s.wantPresence(held, true)

	s.proxy.Reset()
	ctx := s.ample()
	result := s.start(func() error { return s.engine.Delete(ctx, deletionOf(held)) })
	s.awaitWatch()
	s.patch(held, "", "metadata: {finalizers: null}")
	s.must(result())
	s.wantPresence(held, false)
}

func TestRemovingFinalizersStillOrphans(t *testing.T) {
	s := newScene(t)
	held := s.put(heldMap)
	dependent := s.put("{apiVersion: v1, kind: ConfigMap, metadata: {name: b, namespace: $ns, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: held, uid: " + held.UID() + "}]}}")
	s.must(s.engine.Delete(s.ample(), Deletion{Ref: held.Ref(), UID: held.UID(), Propagation: "Orphan", RemoveFinalizers: true}))
	s.wantPresence(held, false)
	if live, err := admin.Get(s.Context(), dependent.Ref()); err != nil || len(live.Items("metadata", "ownerReferences")) > 0 {
		t.Errorf("got %v, %v", live, err)
	}
}

func TestDeleteWhoseAnswerIsLost(t *testing.T) {
	s := newScene(t)
	var lost atomic.Bool
	s.proxy.Intercept(func(w http.ResponseWriter, r *http.Request, cluster http.Handler) {
		if !lost.Swap(true) {
			cluster.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		cluster.ServeHTTP(w, r)
	})
	o := s.unmarked("ConfigMap", "a")
	s.must(s.engine.Delete(s.ample(), deletionOf(o)))
	s.wantPresence(o, false)
}

func TestDeleteOfACustomResource(t *testing.T) {
	t.Run("whose definition is gone", func(t *testing.T) {
		s := newScene(t)
		definition := s.widgets(plainVersion)
		widget := s.put(aWidget)
		_, err := s.engine.Resolve(s.ample(), widget.Ref())
		s.must(err)
		s.must(s.engine.Delete(s.ample(), deletionOf(definition)))
		s.wantPresence(definition, false)
		s.must(s.engine.Delete(s.ample(), deletionOf(widget)))
	})
	t.Run("whose version is gone", func(t *testing.T) {
		s := newScene(t)
		s.widgets(plainVersion)
		widget := s.put(aWidget)
		s.must(s.engine.Delete(s.ample(), deletionOf(widget.With(object.Path{"apiVersion"}, s.ns+".example.com/v1beta1"))))
		s.wantPresence(widget, false)
	})
}

func TestNoAnswerButTheServersMeansGone(t *testing.T) {
	for name, answer := range map[string]http.HandlerFunc{
		"HTML 404": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			w.WriteHeader(http.StatusNotFound)
		},
		"a Status about no object": func(w http.ResponseWriter, _ *http.Request) { answerStatus(w, http.StatusNotFound, "NotFound") },
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.proxy.Intercept(func(w http.ResponseWriter, r *http.Request, _ http.Handler) { answer(w, r) })
			if err := s.engine.Delete(s.ample(), deletionOf(s.unmarked("ConfigMap", "a"))); err == nil {
				t.Error("it counted as deleted")
			}
		})
	}
}

// A broken API service stalls every namespace's deletion, so one test has both.
func TestStuckNamespaceAndSickAPI(t *testing.T) {
	s := newScene(t)
	service := s.put(`{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.$ns.sick.example.com},
		spec: {group: $ns.sick.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: {name: absent, namespace: $ns}}}`)
	defer func() { s.must(admin.Delete(s.Context(), service.Ref())) }()
	_, err := s.engine.Wait(s.within(2*time.Second), service, untilReady)
	s.wantWaitError(err, true, "Condition Available is False: ServiceNotFound")
	sick := Deletion{Ref: object.Ref{APIVersion: s.ns + ".sick.example.com/v1", Kind: "Thing", Name: "a"}, UID: "1"}
	if err := s.engine.Delete(s.within(2*time.Second), sick); err == nil {
		t.Error("an object of a sick API counted as deleted")
	}

	held := s.put(heldMap)
	namespace, err := admin.Get(s.Context(), object.Ref{APIVersion: "v1", Kind: "Namespace", Name: s.ns})
	s.must(err)
	s.must(admin.Delete(s.Context(), namespace.Ref()))
	s.eventually("the namespace controller has reported", func() bool {
		namespace, err = admin.Get(s.Context(), namespace.Ref())
		return len(namespace.Items("status", "conditions")) > 0
	})
	forced := Deletion{Ref: namespace.Ref(), UID: namespace.UID(), RemoveFinalizers: true}
	s.wantWaitError(s.engine.Delete(s.within(time.Second), forced), true,
		"Namespace $ns is still being deleted", "configmaps/held, held by example.com/slow", "$ns.sick.example.com/v1")

	s.patch(held, "", "metadata: {finalizers: null}")
	s.must(s.engine.Delete(s.ample(), forced))
	s.wantPresence(namespace, false)
}
