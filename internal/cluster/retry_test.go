package cluster

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// step is what the network does with one attempt.
type step func(*http.Request) (*http.Response, error)

func (s step) RoundTrip(r *http.Request) (*http.Response, error) { return s(r) }

func answer(handler http.HandlerFunc, header ...string) step {
	return func(r *http.Request) (*http.Response, error) {
		httptrace.ContextClientTrace(r.Context()).WroteHeaders()
		recorder := httptest.NewRecorder()
		if len(header) == 2 {
			recorder.Header().Set(header[0], header[1])
		}
		handler(recorder, r)
		response := recorder.Result()
		response.Request = r
		return response, nil
	}
}

func refuse(*http.Request) (*http.Response, error) { return nil, syscall.ECONNREFUSED }

func reset(r *http.Request) (*http.Response, error) {
	httptrace.ContextClientTrace(r.Context()).WroteHeaders()
	return nil, syscall.ECONNRESET
}

func hang(r *http.Request) (*http.Response, error) {
	httptrace.ContextClientTrace(r.Context()).WroteHeaders()
	<-r.Context().Done()
	return nil, r.Context().Err()
}

// scripted returns a client whose network takes the steps in turn, and then
// repeats the last. It opens no socket, so that it can run on a fake clock.
func scripted(t *testing.T, steps ...step) (*Client, *atomic.Int32) {
	t.Helper()
	var attempts atomic.Int32
	client := connect(t, Settings{Host: new("https://h.test"), Token: "scripted"})
	client.http.Transport = wire{step(func(r *http.Request) (*http.Response, error) {
		return steps[min(int(attempts.Add(1)), len(steps))-1](r)
	})}
	return client, &attempts
}

func internal(message string) step { return answer(status(500, "", message)) }

var applyOne = Request{Method: "PATCH", Resource: configMaps, Namespace: "shop", Name: "web", Body: []byte("{}")}

func TestPassingFaultsAreRetried(t *testing.T) {
	for name, test := range map[string]struct {
		fault      step
		unanswered bool
	}{
		"refused":        {refuse, false},
		"reset":          {reset, true},
		"lost":           {hang, true},
		"truncated":      {answer(page(200, "application/json", `{"kind":"Conf`)), true},
		"empty":          {answer(page(200, "application/json", "")), true},
		"429":            {answer(page(429, "text/plain", "Too many requests, please try again later.")), false},
		"leader change":  {internal("etcdserver: leader changed"), true},
		"webhook":        {internal(`failed calling webhook "w": no endpoints available`), true},
		"some other 500": {internal("oops"), true},
		"502 page":       {answer(page(502, "text/html", "<h1>Bad Gateway</h1>")), true},
		"404 page":       {answer(page(404, "text/html", "<h1>Not Found</h1>")), false},
		"503":            {answer(status(503, "ServiceUnavailable", "not ready")), true},
		"504":            {answer(status(504, "Timeout", "timed out")), true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				client, attempts := scripted(t, test.fault, answer(status(409, "Conflict", "present")))
				response, err := client.Do(t.Context(), applyOne)
				equal(t, "IsConflict", apierrors.IsConflict(err), true)
				equal(t, "attempts", attempts.Load(), 2)
				equal(t, "Unanswered", response.Unanswered, test.unanswered)
			})
		})
	}
}

func TestFinalFaultsAreNot(t *testing.T) {
	notKubernetes := func(err error) bool {
		_, ok := errors.AsType[*NotKubernetesError](err)
		return ok && !apierrors.IsNotFound(err)
	}
	for name, test := range map[string]struct {
		fault step
		is    func(error) bool
	}{
		"not found":          {answer(status(404, "NotFound", "gone")), apierrors.IsNotFound},
		"forbidden":          {answer(status(403, "Forbidden", "no")), apierrors.IsForbidden},
		"invalid":            {answer(status(422, "Invalid", "no")), apierrors.IsInvalid},
		"a denial with 500":  {internal(`admission webhook "w" denied the request: no`), apierrors.IsInternalError},
		"a denial with 429":  {answer(status(429, "", `admission webhook "w" denied the request: no`)), apierrors.IsTooManyRequests},
		"too large":          {internal("etcdserver: request is too large"), apierrors.IsInternalError},
		"an untypable body":  {internal("failed to create typed patch object (shop/web; /v1, Kind=Pod): .x: field not declared in schema"), IsUntypable},
		"an untypable state": {internal("failed to create typed live object (shop/web; /v1, Kind=Pod): duplicate entries"), IsUntypable},
		"a plain 404":        {answer(http.NotFound), notKubernetes},
		"another API's 404":  {answer(page(404, "application/json", `{"code":404,"reason":"NotFound"}`)), notKubernetes},
		"a login page":       {answer(page(200, "text/html", "<h1>Sign in</h1>")), notKubernetes},
		"a plain OK":         {answer(page(200, "text/plain", "OK")), notKubernetes},
	} {
		client, attempts := scripted(t, test.fault)
		response, err := client.Do(t.Context(), applyOne)
		if !test.is(err) || attempts.Load() != 1 || response.Unanswered {
			t.Errorf("%s: got %v after %d attempts, unanswered %t", name, err, attempts.Load(), response.Unanswered)
		}
	}
}

// Durations here are on a fake clock: they are the policy, not the machine's speed.
func TestPatience(t *testing.T) {
	const s = time.Second
	webhook := internal(`failed calling webhook "w": no endpoints available`)
	throttle := func(after string) step { return answer(status(429, "TooManyRequests", "busy"), "Retry-After", after) }
	for name, test := range map[string]struct {
		steps               []step
		answered, impatient bool
		expected            bool
		deadline            time.Duration
		least, most         time.Duration
		want                string
	}{
		"never answered":      {steps: []step{refuse}, deadline: time.Hour, least: 5 * s, most: 9 * s, want: "cluster https://h.test cannot be reached (login: the token"},
		"expected":            {steps: []step{refuse}, expected: true, deadline: time.Hour, least: 30 * s, most: 34 * s, want: "cannot be reached"},
		"only a 404 page":     {steps: []step{answer(page(404, "text/html", "<p>"))}, least: 5 * s, most: 9 * s, want: "not as the Kubernetes API does"},
		"never answers":       {steps: []step{hang}, least: 10 * s, most: 11 * s, want: "no answer came in time"},
		"only a gateway":      {steps: []step{answer(page(503, "text/html", "<p>"))}, least: 5 * s, most: 9 * s, want: "cannot be reached"},
		"a sick API":          {steps: []step{answer(page(503, "text/plain", "unavailable"), "Audit-Id", "1")}, deadline: 30 * s, least: 28 * s, most: 30 * s, want: "503"},
		"an outage":           {steps: []step{refuse}, answered: true, deadline: 200 * s, least: 198 * s, most: 200 * s, want: "cannot be reached"},
		"a long outage":       {steps: []step{refuse}, answered: true, deadline: time.Hour, least: 300 * s, most: 304 * s, want: "cannot be reached"},
		"no deadline":         {steps: []step{webhook}, least: 118 * s, most: 120 * s, want: "no endpoints"},
		"a webhook":           {steps: []step{webhook}, deadline: 600 * s, least: 598 * s, most: 600 * s, want: "no endpoints"},
		"an unexplained 500":  {steps: []step{internal("oops")}, deadline: time.Hour, least: 58 * s, most: 60 * s, want: "oops"},
		"Retry-After":         {steps: []step{throttle("7"), answer(success)}, least: 7 * s, most: 7 * s},
		"Retry-After, a date": {steps: []step{throttle("Sat, 01 Jan 2000 00:00:09 GMT"), answer(success)}, least: 9 * s, most: 9 * s},
		"Retry-After too far": {steps: []step{throttle("90")}, deadline: 60 * s, want: "busy"},
		"impatient":           {steps: []step{webhook, webhook, answer(success)}, impatient: true, most: s, want: "no endpoints"},
		"impatient, slow":     {steps: []step{hang}, answered: true, impatient: true, least: 10 * s, most: 10 * s, want: "no answer"},
		"the cause survives":  {steps: []step{webhook, hang}, deadline: 20 * s, least: 20 * s, most: 20 * s, want: "no endpoints available"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				client, _ := scripted(t, test.steps...)
				client.health.answered = test.answered
				ctx, start := t.Context(), time.Now()
				if test.expected {
					ctx = Expecting(ctx)
				}
				if test.deadline > 0 {
					var cancel context.CancelFunc
					ctx, cancel = context.WithTimeout(ctx, test.deadline)
					defer cancel()
				}
				_, err := client.Do(ctx, Request{Path: "/api", Impatient: test.impatient})
				if took := time.Since(start); took < test.least || took > test.most {
					t.Errorf("took %v, want %v to %v", took, test.least, test.most)
				}
				if test.want == "" {
					must(t, err)
					return
				}
				wantError(t, err, test.want)
			})
		})
	}
}

// run sends requests from ten workers, as Terraform does, and counts the failures.
func run(t *testing.T, client *Client, each int) (failures int32) {
	var failed atomic.Int32
	var workers sync.WaitGroup
	for range 10 {
		workers.Go(func() {
			for range each {
				if _, err := client.Do(t.Context(), applyOne); err != nil {
					failed.Add(1)
				}
				time.Sleep(40 * time.Millisecond)
			}
		})
	}
	workers.Wait()
	return failed.Load()
}

func TestUnreachableIsLearntOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		client, _ := scripted(t, func(r *http.Request) (*http.Response, error) {
			if time.Since(start) < 20*time.Second {
				return refuse(r)
			}
			return answer(success)(r)
		})
		equal(t, "failures within 20 seconds", run(t, client, 30), 300)
		time.Sleep(verdictLife)
		equal(t, "failures once it is up", run(t, client, 30), 0)
	})
}

func TestRunsFinishThroughRandomFaultsAndAnOutage(t *testing.T) {
	faults := []step{refuse, reset, internal("oops"), answer(page(503, "text/html", "<p>")), answer(status(429, "", ""), "Retry-After", "1")}
	for seed := range uint64(20) {
		synctest.Test(t, func(t *testing.T) {
			var mu sync.Mutex
			random, start := rand.New(rand.NewPCG(seed, 0)), time.Now()
			client, _ := scripted(t, func(r *http.Request) (*http.Response, error) {
				mu.Lock()
				defer mu.Unlock()
				inOutage := time.Since(start) > time.Second && time.Since(start) < 16*time.Second
				if inOutage {
					return faults[int(seed)%len(faults)](r)
				}
				if random.IntN(4) == 0 {
					return faults[random.IntN(len(faults))](r)
				}
				return answer(success)(r)
			})
			equal(t, "failures", run(t, client, 30), 0)
		})
	}
}

func TestConcurrencyIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, attempts := scripted(t, hang)
		for range 3 * maxInFlight {
			go func() { _, _ = client.Do(t.Context(), applyOne) }()
		}
		synctest.Wait()
		equal(t, "requests in flight", attempts.Load(), maxInFlight)
	})
}

func TestFirstSentGoesByTheServersClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, _ := scripted(t, hang, func(r *http.Request) (*http.Response, error) {
			return answer(status(409, "Conflict", ""), "Date", time.Now().Add(-time.Hour).UTC().Format(http.TimeFormat))(r)
		})
		sent := time.Now().Add(-time.Hour)
		response, _ := client.Do(t.Context(), applyOne)
		if early := sent.Sub(response.FirstSent); early < 0 || early > time.Second {
			t.Errorf("got %v, want at most a second before %v", response.FirstSent, sent)
		}
	})
}

func TestBrokenConnectionsAreRetriedWithTheWholeBody(t *testing.T) {
	var attempts atomic.Int32
	client := connect(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch attempts.Add(1) {
		case 1:
			panic(http.ErrAbortHandler)
		case 2:
			_, _ = w.Write(body[:1])
			_ = http.NewResponseController(w).Flush()
			panic(http.ErrAbortHandler)
		}
		_, _ = w.Write(body)
	}))
	response, err := client.Do(t.Context(), applyOne)
	must(t, err)
	equal(t, "body", string(response.Body), "{}")
	equal(t, "Unanswered", response.Unanswered, true)
	equal(t, "attempts", attempts.Load(), 3)
}
