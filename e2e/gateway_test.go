package e2e

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"

	"hawser.local/hawser/internal/testcluster"
)

var thirdCluster = lazyCluster("third", testcluster.Bare)

// third returns another shared Bare cluster, with a namespace of the same name.
func (c cluster) third() cluster {
	c.t.Helper()
	return enter(c.t, try(thirdCluster()).or(c.t), c.namespace)
}

// gateway is one address and CA, behind which a test can put any cluster.
type gateway struct {
	url, ca string

	mu       sync.Mutex
	forward  http.Handler
	accepts  func(token string) bool // Nil accepts all.
	requests []string
}

// gateway starts one that leads to the cluster, as its administrator.
func (c cluster) gateway() *gateway {
	g := &gateway{ca: c.CA}
	g.leadTo(c, c.Token)
	g.url = c.serveTLS(g.serve)
	return g
}

func (g *gateway) leadTo(c cluster, token string) {
	address, transport := try(url.Parse(c.URL)).or(c.t), testcluster.Transport(c.CA)
	c.t.Cleanup(transport.CloseIdleConnections)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.forward = &httputil.ReverseProxy{Transport: transport, ErrorLog: log.New(io.Discard, "", 0), Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(address)
		r.Out.Header.Set("Authorization", "Bearer "+token)
	}}
}

// check has a function judge each request's token. It is called by one request at a time.
func (g *gateway) check(accepts func(token string) bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.accepts = accepts
}

func (g *gateway) serve(w http.ResponseWriter, r *http.Request) {
	g.mu.Lock()
	if !r.URL.Query().Has("dryRun") {
		g.requests = append(g.requests, r.Method+" "+r.URL.Path)
	}
	forward := g.forward
	accepted := g.accepts == nil || g.accepts(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
	g.mu.Unlock()
	if accepted {
		forward.ServeHTTP(w, r)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusUnauthorized)
	_, _ = io.WriteString(w, `{"kind":"Status","apiVersion":"v1","status":"Failure","reason":"Unauthorized","message":"Unauthorized","code":401}`)
}

// drain returns and forgets the requests so far, without dry runs.
func (g *gateway) drain() []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	requests := g.requests
	g.requests = nil
	return requests
}

// drainWrites is drain without the reads, as one text.
func (g *gateway) drainWrites() string {
	return strings.Join(slices.DeleteFunc(g.drain(), func(request string) bool { return strings.HasPrefix(request, "GET ") }), "\n")
}

// arguments connect a provider block, or an entry of clusters, without a login.
func (g *gateway) arguments() string {
	return fmt.Sprintf("host = %q\ncluster_ca_certificate = %q\n", g.url, g.ca)
}

// arguments connect a provider block, or an entry of clusters, as an administrator.
func (c cluster) arguments() string {
	return fmt.Sprintf("host = %q\ncluster_ca_certificate = %q\ntoken = %q\n", c.URL, c.CA, c.Token)
}
