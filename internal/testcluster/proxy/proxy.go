// Package proxy stands between a client and a test cluster. It records every
// request, can make the cluster seem far away, and lets a test inject faults.
// It ends TLS, so clients trust the cluster's CA but must log in by token.
package proxy

import (
	"crypto/tls"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"hawser.local/hawser/internal/testcluster"
)

// Request is what the proxy remembers of a request.
type Request struct {
	Method string
	Path   string
	Query  url.Values
}

func requestOf(r *http.Request) Request { return Request{r.Method, r.URL.Path, r.URL.Query()} }

// Writes reports whether the request could change the cluster.
func (r Request) Writes() bool { return r.Method != http.MethodGet && !r.Query.Has("dryRun") }

// String returns the request line.
func (r Request) String() string { return r.Method + " " + r.Path + "?" + r.Query.Encode() }

// Hook handles a request in the proxy's place, and may pass it on to cluster.
// faults.go has the ways to fail, and schedule.go chooses which requests do.
type Hook func(w http.ResponseWriter, r *http.Request, cluster http.Handler)

// Proxy is a running proxy.
type Proxy struct {
	URL string

	server   *httptest.Server
	upstream *http.Transport
	forward  http.Handler

	downUntil atomic.Int64 // In Unix nanoseconds.

	mu       sync.Mutex
	hook     Hook
	requests []Request
}

// Start starts a proxy to c that adds roundTrip to every exchange.
func Start(c *testcluster.Cluster, roundTrip time.Duration) (*Proxy, error) {
	target, err := url.Parse(c.URL)
	if err != nil {
		return nil, err
	}
	certificate, err := tls.X509KeyPair([]byte(c.ServerCert), []byte(c.ServerKey))
	if err != nil {
		return nil, err
	}
	quiet := log.New(io.Discard, "", 0) // Clients hang up on watches all the time.
	p := &Proxy{upstream: testcluster.Transport(c.CA)}
	p.forward = &httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.SetURL(target) },
		Transport: p.upstream,
		ErrorLog:  quiet,
	}
	p.server = httptest.NewUnstartedServer(http.HandlerFunc(p.serve))
	p.server.EnableHTTP2 = true
	p.server.Config.ErrorLog = quiet
	p.server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
	p.server.Listener = failingListener{p.server.Listener, &p.downUntil}
	if roundTrip > 0 {
		p.server.Listener = distantListener{p.server.Listener, roundTrip}
	}
	p.server.StartTLS()
	p.URL = p.server.URL
	return p, nil
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	p.requests = append(p.requests, requestOf(r))
	hook := p.hook
	p.mu.Unlock()
	if hook == nil {
		p.forward.ServeHTTP(w, r)
		return
	}
	hook(w, r, p.forward)
}

// Intercept sends all later requests to hook, concurrently. Nil removes it.
func (p *Proxy) Intercept(hook Hook) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hook = hook
}

// Requests returns the requests since the last Reset, in order of arrival.
func (p *Proxy) Requests() []Request {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.requests)
}

// Writes returns those of Requests that could change the cluster.
func (p *Proxy) Writes() []Request {
	return slices.DeleteFunc(p.Requests(), func(r Request) bool { return !r.Writes() })
}

// Reset forgets the recorded requests.
func (p *Proxy) Reset() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.requests = nil
}

// CutConnections closes every open connection, and with them every watch.
func (p *Proxy) CutConnections() { p.server.CloseClientConnections() }

// Close stops the proxy.
func (p *Proxy) Close() {
	p.CutConnections()
	p.server.Close()
	p.upstream.CloseIdleConnections()
}
