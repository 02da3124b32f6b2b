package cluster

import (
	"context"
	"sync/atomic"
	"time"
)

// fetchToken gets a new bearer token, and says when it expires. The token is
// empty for a login that gave a certificate instead.
type fetchToken func(context.Context) (token string, expiry time.Time, err error)

// passingLoginError is a failure to fetch a token that is worth another try.
type passingLoginError struct{ error }

const (
	renewalMargin = 5 * time.Minute // How long before its expiry a token is replaced, at most.
	fetchTimeout  = time.Minute
)

// tokenCache shares one token among all requests.
type tokenCache struct {
	fetch    fetchToken
	patience time.Duration
	gate     gate
	current  atomic.Pointer[token]
	// failure is the latest fetch that failed. Those who waited for it share it,
	// or each in turn would sit out a login that nobody completes.
	failure atomic.Pointer[error]
}

type token struct {
	value           string
	renewAt, expiry time.Time
}

func newTokenCache(fetch fetchToken, patience time.Duration) *tokenCache {
	return &tokenCache{fetch: fetch, patience: patience, gate: make(gate, 1)}
}

func (c *tokenCache) get(ctx context.Context) (*token, error) {
	earlier := c.failure.Load()
	if err := c.gate.enter(ctx); err != nil {
		return nil, err
	}
	defer c.gate.leave()
	old := c.current.Load()
	if old != nil && time.Now().Before(old.renewAt) {
		return old, nil
	}
	if latest := c.failure.Load(); latest != earlier {
		return nil, *latest
	}

	fetching, cancel := context.WithTimeout(ctx, c.patience)
	defer cancel()
	value, expiry, err := c.fetch(fetching)
	switch {
	case err == nil:
	case old != nil && time.Now().Before(old.expiry):
		value, expiry = old.value, old.expiry // An early renewal may fail: the old token still works.
	case ctx.Err() != nil:
		return nil, err // Only this caller has run out of time.
	default:
		c.failure.Store(&err)
		return nil, err
	}
	expiry = expiry.Round(0) // Go by the wall clock, which runs on while a laptop sleeps.
	fresh := &token{value: value, expiry: expiry, renewAt: expiry.Add(-min(renewalMargin, time.Until(expiry)/2))}
	c.current.Store(fresh)
	return fresh, nil
}

// reject drops a token that the server refused, unless it is replaced already.
func (c *tokenCache) reject(refused *token) { c.current.CompareAndSwap(refused, nil) }
