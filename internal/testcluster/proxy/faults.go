package proxy

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"time"
)

// Pass is the hook that does no harm.
func Pass(w http.ResponseWriter, r *http.Request, cluster http.Handler) { cluster.ServeHTTP(w, r) }

// Status returns the hook that answers with a Kubernetes Status.
func Status(code int, reason, message string) Hook {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(code)
		_, _ = fmt.Fprintf(w, `{"kind":"Status","apiVersion":"v1","status":"Failure","code":%d,"reason":%q,"message":%q}`, code, reason, message)
	}
}

// Page returns the hook that answers as a load balancer does, in HTML.
func Page(code int) Hook {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Type", "text/html")
		w.WriteHeader(code)
		_, _ = fmt.Fprintf(w, "<html><body><h1>%d %s</h1></body></html>", code, http.StatusText(code))
	}
}

// Throttle answers as the API server does when it sheds load.
func Throttle(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
	w.Header().Set("Retry-After", "1")
	http.Error(w, "Too many requests, please try again later.", http.StatusTooManyRequests)
}

// Abort resets the stream before the cluster sees the request.
func Abort(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) }

// After lets the request take effect, drops its answer, and leaves the rest to
// fault. A watch lives for a moment, and the events of that moment are lost.
func After(fault Hook) Hook {
	return func(w http.ResponseWriter, r *http.Request, cluster http.Handler) {
		serveBriefly(httptest.NewRecorder(), r, cluster)
		fault(w, r, cluster)
	}
}

// Cut breaks off a watch after a moment, and any other answer in the middle.
func Cut(w http.ResponseWriter, r *http.Request, cluster http.Handler) {
	if isWatch(r) {
		serveBriefly(w, r, cluster)
	} else {
		answer := httptest.NewRecorder()
		cluster.ServeHTTP(answer, r)
		w.Header().Set("Content-Type", answer.Header().Get("Content-Type"))
		w.WriteHeader(answer.Code)
		_, _ = io.CopyN(w, answer.Body, int64(answer.Body.Len()/2))
	}
	_ = http.NewResponseController(w).Flush()
	panic(http.ErrAbortHandler)
}

func isWatch(r *http.Request) bool { return r.URL.Query().Get("watch") == "true" }

func serveBriefly(w http.ResponseWriter, r *http.Request, cluster http.Handler) {
	if isWatch(r) {
		// Outside a server's context, the reverse proxy returns instead of panicking.
		ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
		defer cancel()
		r = r.WithContext(ctx)
	}
	cluster.ServeHTTP(w, r)
}

// PassingFaults returns one of each fault that a client should get through.
func PassingFaults() []Hook {
	leaderChange := Status(http.StatusInternalServerError, "", "etcdserver: leader changed")
	return []Hook{
		Throttle,
		leaderChange,
		After(leaderChange),
		Status(http.StatusServiceUnavailable, "ServiceUnavailable", "the server is currently unable to handle the request"),
		Page(http.StatusBadGateway),
		Page(http.StatusNotFound),
		Abort,
		After(Abort),
		Cut,
	}
}

// Outage returns the hook that takes the proxy down for a time: every
// connection is closed, and so is each new one before its handshake.
func (p *Proxy) Outage(length time.Duration) Hook {
	return func(http.ResponseWriter, *http.Request, http.Handler) {
		p.downUntil.Store(time.Now().Add(length).UnixNano())
		p.CutConnections()
		panic(http.ErrAbortHandler)
	}
}

// Recover ends an outage, and removes the hook.
func (p *Proxy) Recover() {
	p.Intercept(nil)
	p.downUntil.Store(0)
}

type failingListener struct {
	net.Listener
	downUntil *atomic.Int64
}

func (l failingListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil || time.Now().UnixNano() >= l.downUntil.Load() {
			return conn, err
		}
		_ = conn.Close()
	}
}
