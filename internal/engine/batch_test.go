package engine

import (
	"fmt"
	"strings"
	"testing"

	"hawser.local/hawser/internal/object"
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
