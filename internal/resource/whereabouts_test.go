package resource

import (
	"testing"
	"time"
)

func TestClustersDiffer(t *testing.T) {
	for name, test := range map[string]struct {
		was, here Whereabouts
		want      bool
	}{
		"one uid at a new address":        {Whereabouts{ID: "1", URL: "a", CA: "a"}, Whereabouts{ID: "1", URL: "b", CA: "b", Context: "b"}, false},
		"a new uid at one address":        {Whereabouts{ID: "1", URL: "a"}, Whereabouts{ID: "2", URL: "a"}, true},
		"one namespace under a new CA":    {Whereabouts{NamespaceID: "1", CA: "a"}, Whereabouts{NamespaceID: "1", CA: "b"}, false},
		"a namespace made again":          {Whereabouts{NamespaceID: "1", CA: "a"}, Whereabouts{NamespaceID: "2", CA: "a"}, false},
		"a new namespace and CA":          {Whereabouts{NamespaceID: "1", CA: "a"}, Whereabouts{NamespaceID: "2", CA: "b"}, true},
		"another path of one gateway":     {Whereabouts{NamespaceID: "1", URL: "g/a"}, Whereabouts{NamespaceID: "2", URL: "g/b"}, true},
		"another context of one gateway":  {Whereabouts{URL: "g", Context: "a"}, Whereabouts{URL: "g", Context: "b"}, true},
		"an account that has lost rights": {Whereabouts{ID: "1", URL: "a"}, Whereabouts{URL: "a"}, false},
	} {
		if got := test.was.differsFrom(&test.here); got != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestSuccessorIsYoungerThanThePlan(t *testing.T) {
	planned := time.Unix(1e9, 0)
	lost := &Whereabouts{LostAt: planned.Unix()}
	for after, want := range map[time.Duration]bool{-time.Minute: false, 0: true, time.Hour: true, 25 * time.Hour: false} {
		if got := lost.isSucceededBy(planned.Add(after)); got != want {
			t.Errorf("born %s after the plan: got %v", after, got)
		}
	}
	if lost.isSucceededBy(time.Time{}) || new(Whereabouts).isSucceededBy(time.Unix(1, 0)) {
		t.Error("a time that is not known made a successor")
	}
}
