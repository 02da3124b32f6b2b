//go:debug x509usefallbackroots=1

package cluster

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"k8s.io/client-go/util/cert"
)

// TestMain cuts the tests off from the machine's own clusters, clouds and proxies.
// It also lets the test binary serve as an exec command.
func TestMain(m *testing.M) {
	if mode := os.Getenv("EXEC_PLUGIN"); mode != "" {
		os.Exit(execPlugin(mode))
	}
	ambient := regexp.MustCompile(`(?i)^(KUBE|AWS_|AZURE_|GOOGLE_|CLOUDSDK_|MSAL_|MSI_|IDENTITY_|IMDS_|\w+_PROXY=)`)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); ambient.MatchString(variable) {
			_ = os.Unsetenv(name)
		}
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(publicPair().cert))
	x509.SetFallbackRoots(roots)
	m.Run()
}

// pair is a certificate for 127.0.0.1 and api.test with its authority, and its key.
type pair struct{ cert, key string }

func newPair() pair {
	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, []string{"api.test"})
	if err != nil {
		panic(err)
	}
	return pair{string(certificate), string(key)}
}

var (
	serverPair = sync.OnceValue(newPair)
	clientPair = sync.OnceValue(newPair)
	publicPair = sync.OnceValue(newPair) // The only one that the system trusts.
)

func serveWith(t *testing.T, identity pair, handler http.HandlerFunc) *httptest.Server {
	t.Helper()
	certificate, err := tls.X509KeyPair([]byte(identity.cert), []byte(identity.key))
	must(t, err)
	server := httptest.NewUnstartedServer(handler)
	server.EnableHTTP2 = true
	server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}, ClientAuth: tls.RequestClientCert}
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server
}

// serve starts an API server, and returns the settings that reach it.
func serve(t *testing.T, handler http.HandlerFunc) Settings {
	t.Helper()
	return Settings{Host: &serveWith(t, serverPair(), handler).URL, ClusterCACertificate: serverPair().cert}
}

// echo answers with what the request carried.
func echo(w http.ResponseWriter, r *http.Request) {
	answerJSON(w, carried{r.Header.Get("Authorization"), r.TLS != nil && len(r.TLS.PeerCertificates) > 0})
}

type carried struct {
	Authorization string
	Certificate   bool
}

func sentBy(t *testing.T, client *Client) (got carried) {
	t.Helper()
	response, err := client.Do(t.Context(), version)
	must(t, err)
	must(t, json.Unmarshal(response.Body, &got))
	return got
}

var (
	version    = Request{Path: "/version"}
	configMaps = Resource{APIVersion: "v1", Kind: "ConfigMap", Plural: "configmaps", Namespaced: true}
	getOne     = Request{Resource: configMaps, Namespace: "shop", Name: "web"}
)

func answerJSON(w http.ResponseWriter, body any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body)
}

func status(code int, reason, message string) http.HandlerFunc {
	return page(code, "application/json",
		fmt.Sprintf(`{"kind":"Status","apiVersion":"v1","status":"Failure","code":%d,"reason":%q,"message":%q}`, code, reason, message))
}

func page(code int, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	}
}

var (
	success      = page(200, "application/json", "{}")
	unauthorized = status(401, "Unauthorized", "Unauthorized")
)

func connect(t *testing.T, settings Settings) *Client {
	t.Helper()
	client, err := NewFleet(settings, nil, false).Client("")
	must(t, err)
	return client
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func setenv(t *testing.T, variables map[string]string) {
	t.Helper()
	for name, value := range variables {
		t.Setenv(name, value)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error lacks %q: %v", part, err)
		}
	}
}
