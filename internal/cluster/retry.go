package cluster

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"time"

	"hawser.local/hawser/internal/redact"
)

const (
	firstPause   = 50 * time.Millisecond
	longestPause = 2 * time.Second

	defaultPatience  = 2 * time.Minute // For a context without a deadline.
	doubtfulPatience = time.Minute     // For a 500 that may never pass.
)

// Do sends a request, and retries passing faults until the context's deadline.
// A Status failure is, or wraps, *errors.StatusError of apimachinery.
func (c *Client) Do(ctx context.Context, request Request) (Response, error) {
	last, response := c.send(ctx, request, false)
	return response, last.err
}

// send is the one retry policy.
func (c *Client) send(ctx context.Context, request Request, stream bool) (last outcome, response Response) {
	request.Method = cmp.Or(request.Method, http.MethodGet)
	path, err := request.path()
	if err != nil {
		return outcome{err: err}, response
	}
	start := time.Now()
	defer func() {
		response.FirstSent, response.Took = start.Add(time.Duration(c.skew.Load())).Truncate(time.Second), time.Since(start)
	}()

	plan := retries{start: start, impatient: request.Impatient, renewable: c.login.renewable}
	for {
		if err := c.health.verdict(ctx); err != nil {
			return outcome{err: err}, response
		}
		previous := last.err
		last = c.attempt(ctx, request, path, stream)
		response.Code, response.Warnings = last.code, last.warnings
		response.Unanswered = response.Unanswered || last.uncertain
		if last.err == nil {
			response.Body = last.body
			return last, response
		}
		if ctx.Err() != nil && last.code == 0 {
			return outcome{err: interrupted(ctx, previous)}, response
		}

		pause, again := plan.next(ctx, last)
		if last.fault == rejected && c.login.renewable && !again {
			last.fault = noCredential // Spare the other requests a renewal each.
		}
		c.health.record(last)
		if !again {
			return last, response
		}
		redact.Log().Info("retrying", "method", request.Method, "path", path, "code", last.code, "pause", pause)
		if !Sleep(ctx, pause) {
			return outcome{err: interrupted(ctx, last.err)}, response
		}
	}
}

// interrupted keeps the fault that the request was waiting out, which says
// more than the context does.
func interrupted(ctx context.Context, fault error) error {
	return &gaveUpError{fault, ctx.Err()}
}

type gaveUpError struct{ fault, end error }

func (e *gaveUpError) Error() string {
	switch {
	case e.fault != nil:
		return e.fault.Error()
	case errors.Is(e.end, context.Canceled):
		return "the cluster had not answered yet"
	}
	return "the cluster did not answer in time"
}

func (e *gaveUpError) Unwrap() error        { return e.fault }
func (e *gaveUpError) Is(target error) bool { return target == e.end }

// retries is one request's progress through the policy.
type retries struct {
	start                time.Time
	count                int
	impatient, renewable bool
}

// next says whether to try again, and after how long.
func (r *retries) next(ctx context.Context, last outcome) (time.Duration, bool) {
	switch last.fault {
	case final, noCredential:
		return 0, false
	case rejected:
		again := r.renewable
		r.renewable = false
		return 0, again
	}

	backoff := min(firstPause<<min(r.count, 10), longestPause)
	pause := max(backoff/2+rand.N(backoff/2), last.retryAfter)
	r.count++
	waited := time.Since(r.start) + pause
	deadline, bounded := ctx.Deadline()
	switch {
	case r.impatient:
		return pause, r.count == 1 && waited < longestPause
	case last.fault == doubtful && waited > doubtfulPatience:
		return 0, false
	case bounded:
		return pause, pause < time.Until(deadline)
	}
	return pause, waited < defaultPatience
}

// Sleep pauses, and reports whether the context is still alive.
func Sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-time.After(pause):
		return true
	case <-ctx.Done():
		return false
	}
}
