package cluster

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"

	"hawser.local/hawser/internal/redact"
)

const (
	dialTimeout = firstContact

	// How long one attempt waits for its answer. The API server gives up on a
	// request after 60 seconds, and says so.
	answerTimeout      = 65 * time.Second
	shortAnswerTimeout = 10 * time.Second
)

var errNoAnswer = errors.New("no answer came in time")

// outcome is the result of one attempt.
type outcome struct {
	start    time.Time
	code     int // Zero if no answer came.
	body     []byte
	stream   *Stream
	warnings []string

	err        error
	fault      fault
	uncertain  bool // It failed, yet may have taken effect.
	retryAfter time.Duration
}

// flight follows one attempt through client-go's layers.
type flight struct {
	timeout  time.Duration
	timer    *time.Timer
	loggedIn atomic.Bool // The login layers gave a credential.
	sent     atomic.Bool
}

type flightKey struct{}

// wire lies below the login layers, so it sees the credential that they chose.
// The time that a person takes to log in does not count against the server.
type wire struct{ next http.RoundTripper }

func (w wire) RoundTrip(request *http.Request) (*http.Response, error) {
	if f, ok := request.Context().Value(flightKey{}).(*flight); ok {
		f.loggedIn.Store(true)
		f.timer.Reset(f.timeout)
	}
	_, credential, _ := strings.Cut(request.Header.Get("Authorization"), " ")
	redact.Add(credential)
	return w.next.RoundTrip(request)
}

func (c *Client) attempt(ctx context.Context, request Request, path string, stream bool) (result outcome) {
	if err := c.slots.enter(ctx); err != nil {
		return outcome{err: err}
	}
	defer c.slots.leave()

	start := time.Now()
	ctx, cancel := context.WithCancelCause(ctx)
	f := c.newFlight(request, cancel)
	defer func() {
		f.timer.Stop()
		if result.stream == nil {
			cancel(nil)
		}
		result.start = start
		redact.Log().Debug("request", "method", request.Method, "path", path, "code", result.code, "duration", time.Since(start))
	}()

	answer, err := c.roundTrip(f.follow(ctx), request, path)
	if err != nil {
		return c.classifyFailure(cmp.Or(context.Cause(ctx), err), request, f)
	}
	c.noteAnswer(answer)
	if stream && answer.StatusCode == http.StatusOK && !isHTML(answer) {
		return outcome{code: answer.StatusCode, stream: newStream(ctx, answer.Body, cancel)}
	}

	f.timer.Reset(max(f.timeout, answerTimeout))
	body, err := io.ReadAll(answer.Body)
	_ = answer.Body.Close()
	if err != nil {
		return c.classifyFailure(cmp.Or(context.Cause(ctx), err), request, f)
	}
	result = c.classifyAnswer(request, answer, body)
	result.code, result.warnings = answer.StatusCode, warnings(answer)
	return result
}

func (c *Client) newFlight(request Request, cancel context.CancelCauseFunc) *flight {
	f := &flight{timeout: answerTimeout, timer: time.AfterFunc(time.Hour, func() { cancel(errNoAnswer) })}
	// A first write may be slow for good reason: webhooks take their time.
	if request.Impatient || request.Method == http.MethodGet && !c.health.hasAnswered() {
		f.timeout = shortAnswerTimeout
	}
	return f
}

func (f *flight) follow(ctx context.Context) context.Context {
	trace := &httptrace.ClientTrace{WroteHeaders: func() { f.sent.Store(true) }}
	return httptrace.WithClientTrace(context.WithValue(ctx, flightKey{}, f), trace)
}

func (c *Client) roundTrip(ctx context.Context, request Request, path string) (*http.Response, error) {
	if len(request.Query) > 0 {
		path += "?" + request.Query.Encode()
	}
	out, err := http.NewRequestWithContext(ctx, request.Method, c.endpoint.URL+path, bytes.NewReader(request.Body))
	if err != nil {
		return nil, err
	}
	out.Header.Set("Accept", cmp.Or(request.Accept, "application/json"))
	if len(request.Body) > 0 {
		out.Header.Set("Content-Type", cmp.Or(request.ContentType, "application/json"))
	}
	if c.login.tokens == nil {
		return c.doOrAbandon(out)
	}

	token, err := c.login.tokens.get(ctx)
	if err != nil {
		return nil, err
	}
	if token.value != "" {
		out.Header.Set("Authorization", "Bearer "+token.value)
	}
	answer, err := c.http.Do(out)
	if err == nil && answer.StatusCode == http.StatusUnauthorized {
		c.login.tokens.reject(token)
	}
	return answer, err
}

// doOrAbandon returns when the context ends, even if client-go is waiting for
// an OIDC issuer, which it asks without one.
func (c *Client) doOrAbandon(request *http.Request) (*http.Response, error) {
	type result struct {
		answer *http.Response
		err    error
	}
	done := make(chan result, 1)
	go func() {
		answer, err := c.http.Do(request) //nolint:bodyclose // The caller closes it, or else the ended context does.
		done <- result{answer, err}
	}()
	select {
	case r := <-done:
		return r.answer, r.err
	case <-request.Context().Done():
		return nil, request.Context().Err()
	}
}

func (c *Client) noteAnswer(answer *http.Response) {
	if fromGateway(answer) {
		return
	}
	c.health.recordAnswer()
	if date, err := http.ParseTime(answer.Header.Get("Date")); err == nil {
		c.skew.Store(int64(time.Until(date)))
	}
}

func warnings(answer *http.Response) []string {
	parsed, _ := utilnet.ParseWarningHeaders(answer.Header.Values("Warning")) // A malformed one is no loss.
	var texts []string
	for _, warning := range parsed {
		if warning.Code == 299 {
			texts = append(texts, warning.Text)
		}
	}
	return texts
}
