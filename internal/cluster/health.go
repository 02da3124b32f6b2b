package cluster

import (
	"context"
	"sync"
	"time"
)

// How long a silence is borne.
const (
	firstContact    = 5 * time.Second  // From a cluster that has not answered this process,
	expectedContact = 30 * time.Second // from one that is expected to,
	outage          = 5 * time.Minute  // and from one that has.
)

const (
	verdictLife      = 30 * time.Second
	loginVerdictLife = 2 * time.Second // Short, so that one hiccup of a login fails few resources.
)

type expectedKey struct{}

// Expecting marks the requests of an apply, which wait longer for a first
// answer. An apply runs in a new process, so an outage that began after the
// plan looks like a wrong address, and so does a cluster that is just starting.
func Expecting(ctx context.Context) context.Context {
	return context.WithValue(ctx, expectedKey{}, true)
}

// health is what all requests have learnt about a cluster, so that hundreds of
// resources do not each wait to learn that it is down.
type health struct {
	mu                     sync.Mutex
	answered               bool
	silentFrom, silentTill time.Time // The latest unbroken run of failed attempts,
	silence                error     // and the last of them.
	login                  error
	loginTill              time.Time
}

// verdict returns the error that a request need not be sent to learn, or nil.
func (h *health) verdict(ctx context.Context) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	borne := firstContact
	if h.answered {
		borne = outage
	} else if ctx.Value(expectedKey{}) != nil {
		borne = expectedContact
	}
	switch {
	case time.Now().Before(h.loginTill):
		return h.login
	case h.silentTill.Sub(h.silentFrom) >= borne && time.Since(h.silentTill) < verdictLife:
		return h.silence
	}
	return nil
}

// Silence returns why the latest attempt failed, if the cluster has not answered since.
func (c *Client) Silence() error {
	c.health.mu.Lock()
	defer c.health.mu.Unlock()
	return c.health.silence
}

func (h *health) hasAnswered() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.answered
}

func (h *health) recordAnswer() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.answered, h.silence, h.silentTill, h.loginTill = true, nil, time.Time{}, time.Time{}
}

// record notes a failed attempt.
func (h *health) record(failed outcome) {
	h.mu.Lock()
	defer h.mu.Unlock()
	now := time.Now()
	if failed.fault == noCredential {
		h.login, h.loginTill = failed.err, now.Add(loginVerdictLife)
	}
	if failed.fault != silent {
		return
	}
	// Nobody was asking during a longer gap, so it proves nothing.
	if failed.start.Sub(h.silentTill) > 2*longestPause {
		h.silentFrom = failed.start
	}
	h.silence, h.silentTill = failed.err, now
}
