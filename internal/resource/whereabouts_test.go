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

func TestPresumedSuccessorIsNew(t *testing.T) {
	const day = 24 * time.Hour
	ago := func(d time.Duration) time.Time { return time.Now().Add(-d) }
	for name, test := range map[string]struct {
		lost, born time.Time
		want       bool
	}{
		"made by a plan that was saved for days": {ago(3 * day), ago(time.Minute), true},
		"made days ago, after a failed run":      {ago(9 * day), ago(3 * day), false},
		"older than the plan":                    {ago(time.Minute), ago(time.Hour), false},
		"of unknown age":                         {ago(time.Hour), time.Time{}, true},
		"of unknown age, days after a run":       {ago(3 * day), time.Time{}, false},
	} {
		if got := (&Whereabouts{LostAt: test.lost.Unix()}).mayBeSucceededBy(test.born); got != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestRetryKeepsTheTimeOfLoss(t *testing.T) {
	for age, kept := range map[time.Duration]bool{time.Hour: true, 25 * time.Hour: false} {
		first := time.Now().Add(-age).Unix()
		was := &Whereabouts{LostAt: first}
		if was.lose(); (was.LostAt == first) != kept {
			t.Errorf("after %s: got %d from %d", age, was.LostAt, first)
		}
	}
}
