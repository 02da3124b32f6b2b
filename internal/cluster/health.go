package cluster

import (
	"sync"
	"time"
)

const (
	firstContact = 5 * time.Second // The silence that is borne from a cluster that never answered,
	outage       = 5 * time.Minute // and from one that has.

	verdictLife      = 30 * time.Second
	loginVerdictLife = 2 * time.Second // Short, so that one hiccup of a login fails few resources.
)

// health is what all requests have learnt about a cluster, so that hundreds of
// resources do not each wait to learn that it is down.
type health struct {
	mu                     sync.Mutex
	answered               bool
	silentFrom, silentTill time.Time // The latest unbroken run of failed attempts.
	failure                error
	failureTill            time.Time
}

// verdict returns the error that any request would meet now, or nil.
func (h *health) verdict() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if time.Now().Before(h.failureTill) {
		return h.failure
	}
	return nil
}

func (h *health) hasAnswered() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.answered
}

func (h *health) recordAnswer() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.answered, h.silentTill, h.failureTill = true, time.Time{}, time.Time{}
}

// record notes a failed attempt.
func (h *health) record(failed outcome) {
	h.mu.Lock()
	defer h.mu.Unlock()
	now := time.Now()
	if failed.fault == noCredential {
		h.failure, h.failureTill = failed.err, now.Add(loginVerdictLife)
	}
	if failed.fault != silent {
		return
	}
	// Nobody was asking during a longer gap, so it proves nothing.
	if failed.start.Sub(h.silentTill) > 2*longestPause {
		h.silentFrom = failed.start
	}
	h.silentTill = now
	if silence := now.Sub(h.silentFrom); silence >= outage || silence >= firstContact && !h.answered {
		h.failure, h.failureTill = failed.err, now.Add(verdictLife)
	}
}
