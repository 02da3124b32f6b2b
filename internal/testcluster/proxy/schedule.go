package proxy

import (
	"hash/fnv"
	"math/rand/v2"
	"net/http"
	"path"
	"sync"
	"sync/atomic"
)

// Storm fails a share of all requests, each with one of PassingFaults.
//
// A request's fate follows from the seed, its method, its path's last segment
// and how many like it came before, so the order of arrival does not matter.
type Storm struct {
	Seed uint64
	Rate float64

	mu           sync.Mutex
	dice         map[string]*rand.Rand
	seen, failed int
}

// Serve is the storm's Hook.
func (s *Storm) Serve(w http.ResponseWriter, r *http.Request, cluster http.Handler) {
	s.choose(r.Method+" "+path.Base(r.URL.Path))(w, r, cluster)
}

func (s *Storm) choose(key string) Hook {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dice == nil {
		s.dice = map[string]*rand.Rand{}
	}
	if s.dice[key] == nil {
		digest := fnv.New64a()
		_, _ = digest.Write([]byte(key))
		s.dice[key] = rand.New(rand.NewPCG(s.Seed, digest.Sum64()))
	}
	s.seen++
	if s.dice[key].Float64() >= s.Rate {
		return Pass
	}
	s.failed++
	faults := PassingFaults()
	return faults[s.dice[key].IntN(len(faults))]
}

// Count returns how many requests have come, and how many of them were failed.
func (s *Storm) Count() (seen, failed int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.seen, s.failed
}

// Nth passes requests on, gives the nth to fault, and all later ones to then.
// It counts from 1. With Pass for then, exactly one request fails.
func Nth(n int, fault, then Hook) Hook {
	var seen atomic.Int64
	return func(w http.ResponseWriter, r *http.Request, cluster http.Handler) {
		switch i := int(seen.Add(1)); {
		case i < n:
			Pass(w, r, cluster)
		case i == n:
			fault(w, r, cluster)
		default:
			then(w, r, cluster)
		}
	}
}

// When gives the requests that match to hook, and passes the others on.
func When(matches func(Request) bool, hook Hook) Hook {
	return func(w http.ResponseWriter, r *http.Request, cluster http.Handler) {
		if matches(requestOf(r)) {
			hook(w, r, cluster)
		} else {
			Pass(w, r, cluster)
		}
	}
}
