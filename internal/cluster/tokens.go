package cluster

import (
	"context"
	"sync/atomic"
	"time"
)

// fetchToken gets a new bearer token, past any cache of its SDK.
type fetchToken func(context.Context) (token string, expiry time.Time, err error)

// renewalMargin is how long before its expiry a token is replaced, at most.
const renewalMargin = 5 * time.Minute

// tokenCache shares one token among all requests.
type tokenCache struct {
	fetch   fetchToken
	gate    gate
	current atomic.Pointer[token]
}

type token struct {
	value   string
	renewAt time.Time
}

func newTokenCache(fetch fetchToken) *tokenCache {
	return &tokenCache{fetch: fetch, gate: make(gate, 1)}
}

func (c *tokenCache) get(ctx context.Context) (*token, error) {
	if err := c.gate.enter(ctx); err != nil {
		return nil, err
	}
	defer c.gate.leave()
	if current := c.current.Load(); current != nil && time.Now().Before(current.renewAt) {
		return current, nil
	}
	value, expiry, err := c.fetch(ctx)
	if err != nil {
		return nil, err
	}
	// Round(0) compares by the wall clock, which runs on while a laptop sleeps.
	fresh := &token{value, expiry.Add(-min(renewalMargin, time.Until(expiry)/2)).Round(0)}
	c.current.Store(fresh)
	return fresh, nil
}

// reject drops a token that the server refused, unless it is replaced already.
func (c *tokenCache) reject(refused *token) { c.current.CompareAndSwap(refused, nil) }
