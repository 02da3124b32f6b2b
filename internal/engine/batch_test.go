package engine

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster/proxy"
)

func TestReadsOverManyNamespacesShareOneList(t *testing.T) {
	s := newScene(t)
	s.widgets(plainVersion)
	var widgets []object.Object
	for i := range 30 {
		namespace := fmt.Sprint(s.ns, "-", i)
		s.must(admin.CreateNamespace(s.ample(), namespace))
		widgets = append(widgets, s.put(strings.Replace(aWidget, "namespace: $ns", "namespace: "+namespace, 1)))
	}
	read := func(want object.Object) {
		live, err := s.engine.Read(s.ample(), want.Ref())
		s.must(err)
		if live.UID() != want.UID() {
			t.Errorf("%s has the uid %q, want %q", want.Ref(), live.UID(), want.UID())
		}
	}
	for _, widget := range widgets[:readsBeforeCount] {
		read(widget)
	}
	s.eventually("a count", func() bool {
		s.engine.reads.mu.Lock()
		defer s.engine.reads.mu.Unlock()
		return s.engine.reads.batch(widgets[0].Ref(), "").total > 0
	})
	s.proxy.Reset()
	last := len(widgets) - 1
	for _, widget := range widgets[readsBeforeCount:last] {
		read(widget)
	}
	if requests := s.proxy.Requests(); len(requests) != 1 {
		t.Errorf("want one list, got %v", requests)
	}

	s.must(s.engine.Delete(s.ample(), Deletion{Ref: widgets[last].Ref(), UID: widgets[last].UID()}))
	read(widgets[last].With(object.Path{"metadata", "uid"}, nil))
}

func TestManyReadsAtOnceWaitForTheCount(t *testing.T) {
	const count = 64
	for name, test := range map[string]struct {
		lists    proxy.Hook
		requests int
	}{
		"and share a list":           {proxy.Pass, readsBesideCount + 2},
		"and go on if it is refused": {proxy.Status(http.StatusForbidden, "Forbidden", "no lists"), count + 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			var maps []object.Object
			for i := range count {
				maps = append(maps, s.put(fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: map-%d, namespace: $ns}}", i)))
			}
			s.proxy.Intercept(proxy.When(func(r proxy.Request) bool { return r.Query.Has("limit") }, test.lists))
			s.proxy.Reset()
			var readers sync.WaitGroup
			for _, want := range maps {
				readers.Go(func() {
					if live, err := s.engine.Read(s.ample(), want.Ref()); err != nil || live.UID() != want.UID() {
						t.Errorf("%s has the uid %q, want %q: %v", want.Ref(), live.UID(), want.UID(), err)
					}
				})
			}
			readers.Wait()
			if requests := s.proxy.Requests(); len(requests) > test.requests {
				t.Errorf("want at most %d requests, got %v", test.requests, requests)
			}
		})
	}
}
