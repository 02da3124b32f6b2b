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
}

type token struct {
	value           string
	renewAt, expiry time.Time
}

func newTokenCache(fetch fetchToken, patience time.Duration) *tokenCache {
	return &tokenCache{fetch: fetch, patience: patience, gate: make(gate, 1)}
}

func (c *tokenCache) get(ctx context.Context) (*token, error) {
	if err := c.gate.enter(ctx); err != nil {
		return nil, err
	}
	defer c.gate.leave()
	old := c.current.Load()
	if old != nil && time.Now().Before(old.renewAt) {
		return old, nil
	}

	ctx, cancel := context.WithTimeout(ctx, c.patience)
	defer cancel()
	value, expiry, err := c.fetch(ctx)
	if err != nil {
		if old == nil || !time.Now().Before(old.expiry) {
			return nil, err
		}
		value, expiry = old.value, old.expiry // An early renewal may fail: the old token still works.
	}
	expiry = expiry.Round(0) // Go by the wall clock, which runs on while a laptop sleeps.
	fresh := &token{value: value, expiry: expiry, renewAt: expiry.Add(-min(renewalMargin, time.Until(expiry)/2))}
	c.current.Store(fresh)
	return fresh, nil
}

// reject drops a token that the server refused, unless it is replaced already.
func (c *tokenCache) reject(refused *token) { c.current.CompareAndSwap(refused, nil) }
