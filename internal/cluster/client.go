package cluster

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/cert"
	"k8s.io/klog/v2"

	"hawser.local/hawser/internal/product"
	"hawser.local/hawser/internal/redact"
)

// maxInFlight bounds the requests to one cluster, open watches excepted.
const maxInFlight = 64

// Client talks to one cluster. It is safe for concurrent use.
type Client struct {
	endpoint  Endpoint
	http      *http.Client
	login     login
	slots     gate
	health    health
	skew      atomic.Int64 // The server's clock less ours, as a time.Duration.
	groups    sync.Map     // API version to *group.
	landmarks sync.Map     // Namespace name to *landmarkLookUp.
}

// Endpoint describes a connection. It holds no credential.
type Endpoint struct {
	Name     string // The value of the cluster argument, or "".
	URL      string
	Context  string // The kubeconfig context, if any.
	CADigest string // Empty if no certificate authority is given.
	Login    string // The login method, in words.
}

// String gives the form used in messages.
func (e Endpoint) String() string {
	if name := cmp.Or(e.Name, e.Context); name != "" {
		return fmt.Sprintf("cluster %q (%s)", name, e.URL)
	}
	return "cluster " + e.URL
}

var redirectKlog = sync.OnceFunc(func() { klog.SetSlogLogger(redact.Log()) })

func newClient(name string, to target, cloud *cloudLogin) (*Client, error) {
	redirectKlog()
	config, err := to.restConfig()
	if err != nil {
		return nil, err
	}
	login, err := chooseLogin(config, to.origin, cloud)
	if err != nil {
		return nil, err
	}
	c := &Client{login: login, slots: make(gate, maxInFlight)}
	c.endpoint = Endpoint{Name: name, URL: config.Host, Context: to.context, CADigest: caDigest(config), Login: c.login.description}

	config.UserAgent = "hawser/" + product.Version
	config.Dial = (&net.Dialer{Timeout: dialTimeout, KeepAlive: 30 * time.Second}).DialContext
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return wire{next} })
	transport, err := login.transport(config)
	if err != nil {
		return nil, fmt.Errorf("setting up the connection to %s: %w", c.endpoint, err)
	}
	// A redirect would take the credentials along, to wherever it points.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	c.http = &http.Client{Transport: transport, CheckRedirect: stay}
	return c, nil
}

// caDigest does not depend on how the certificates' text is laid out.
func caDigest(config *rest.Config) string {
	data := config.CAData
	if len(data) == 0 && config.CAFile != "" {
		data, _ = os.ReadFile(config.CAFile) // The transport reports a failure.
	}
	certificates, err := cert.ParseCertsPEM(data)
	if err != nil {
		return ""
	}
	digest := sha256.New()
	for _, certificate := range certificates {
		digest.Write(certificate.Raw)
	}
	return hex.EncodeToString(digest.Sum(nil)[:4]) // Short, since every resource stores it.
}

// Endpoint describes where the client's requests go.
func (c *Client) Endpoint() Endpoint { return c.endpoint }

// gate admits as many callers as it has capacity. Unlike with a mutex, those
// who wait can be cancelled.
type gate chan struct{}

func (g gate) enter(ctx context.Context) error {
	select {
	case g <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g gate) leave() { <-g }
