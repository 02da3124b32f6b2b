package cluster

import (
	"context"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/connrotation"

	"hawser.local/hawser/internal/redact"

	"hawser.local/hawser/internal/testcluster/proxy"
)

// kubeconfigFor writes a kubeconfig beside ca.crt, client.crt and client.key.
func kubeconfigFor(t *testing.T, server, cluster, user string) string {
	t.Helper()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "ca.crt"), serverPair().cert)
	write(t, filepath.Join(dir, "client.crt"), clientPair().cert)
	write(t, filepath.Join(dir, "client.key"), clientPair().key)
	return write(t, filepath.Join(dir, "config"), fmt.Sprintf(`{current-context: x, contexts: [{name: x, context: {cluster: x, user: x}}],
 clusters: [{name: x, cluster: {server: %q, %s}}], users: [{name: x, user: {%s}}]}`, server, cluster, user))
}

func TestWhichCredential(t *testing.T) {
	file := kubeconfigFor(t, *serve(t, echo).Host, "certificate-authority: ca.crt", "client-certificate: client.crt, client-key: client.key")
	own := clientPair()
	basic := carried{Authorization: "Basic " + base64.StdEncoding.EncodeToString([]byte("ann:open sesame"))}
	certificateVariables := env{"KUBE_CLIENT_CERT_DATA": own.cert, "KUBE_CLIENT_KEY_DATA": own.key}
	tests := map[string]struct {
		settings Settings
		env      env
		want     carried
	}{
		"the kubeconfig's certificate":    {Settings{}, nil, carried{Certificate: true}},
		"a token excludes it":             {Settings{Token: "mine\n"}, nil, carried{Authorization: "Bearer mine"}},
		"so does KUBE_TOKEN":              {Settings{}, env{"KUBE_TOKEN": "ambient"}, carried{Authorization: "Bearer ambient"}},
		"a token beats KUBE_TOKEN":        {Settings{Token: "mine"}, env{"KUBE_TOKEN": "ambient"}, carried{Authorization: "Bearer mine"}},
		"a token beats other variables":   {Settings{Token: "mine"}, certificateVariables, carried{Authorization: "Bearer mine"}},
		"a password":                      {Settings{Username: "ann", Password: "open sesame"}, env{"KUBE_TOKEN": "ambient"}, basic},
		"KUBE_PASSWORD completes a user":  {Settings{Username: "ann"}, env{"KUBE_PASSWORD": "open sesame"}, basic},
		"KUBE_USER":                       {Settings{}, env{"KUBE_USER": "ann", "KUBE_PASSWORD": "open sesame"}, basic},
		"KUBE_USERNAME":                   {Settings{}, env{"KUBE_USERNAME": "ann", "KUBE_PASSWORD": "open sesame"}, basic},
		"a certificate beside a token":    {Settings{Token: "mine", ClientCertificate: own.cert, ClientKey: own.key}, nil, carried{"Bearer mine", true}},
		"a variable completes a key pair": {Settings{Token: "mine", ClientCertificate: own.cert}, certificateVariables, carried{"Bearer mine", true}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Setenv("KUBE_CONFIG_PATH", file)
			setenv(t, test.env)
			equal(t, "sent", sentBy(t, connect(t, test.settings)), test.want)
		})
	}
}

func TestNoCredentialTravelsInClear(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(echo))
	defer server.Close()
	equal(t, "sent", sentBy(t, connect(t, Settings{Host: &server.URL, Token: "mine"})), carried{})
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	_, err := connect(t, serve(t, http.RedirectHandler(*elsewhere.Host, http.StatusFound).ServeHTTP)).Do(t.Context(), version)
	wantError(t, err, "302 Found, but not as the Kubernetes API does")
}

func TestTLS(t *testing.T) {
	host := serve(t, success).Host
	ca, other := serverPair().cert, clientPair().cert
	insecureFile := kubeconfigFor(t, *host, "insecure-skip-tls-verify: true", "")
	tests := map[string]struct {
		settings Settings
		env      env
		trusted  bool
	}{
		"no CA":                         {Settings{Host: host}, nil, false},
		"another's CA":                  {Settings{Host: host, ClusterCACertificate: other}, nil, false},
		"the CA by variable":            {Settings{Host: host}, env{"KUBE_CLUSTER_CA_CERT_DATA": ca}, true},
		"insecure":                      {Settings{Host: host, Insecure: new(true)}, env{"KUBE_CLUSTER_CA_CERT_DATA": other}, true},
		"KUBE_INSECURE":                 {Settings{Host: host}, env{"KUBE_INSECURE": "true"}, true},
		"false beats KUBE_INSECURE":     {Settings{Host: host, Insecure: new(false)}, env{"KUBE_INSECURE": "true"}, false},
		"a CA beats KUBE_INSECURE":      {Settings{Host: host, ClusterCACertificate: other}, env{"KUBE_INSECURE": "true"}, false},
		"false leaves the kubeconfig":   {Settings{ConfigPath: insecureFile, Insecure: new(false)}, nil, true},
		"a CA beats the kubeconfig":     {Settings{ConfigPath: insecureFile, ClusterCACertificate: other}, nil, false},
		"insecure beats a file's CA":    {Settings{ConfigPath: kubeconfigFor(t, *host, "certificate-authority: client.crt", ""), Insecure: new(true)}, nil, true},
		"a server name":                 {Settings{Host: host, ClusterCACertificate: ca, TLSServerName: "api.test"}, nil, true},
		"a wrong server name, variable": {Settings{Host: host, ClusterCACertificate: ca}, env{"KUBE_TLS_SERVER_NAME": "x.test"}, false},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			setenv(t, test.env)
			client := connect(t, test.settings)
			_, err := client.Do(t.Context(), version)
			if test.trusted {
				must(t, err)
				return
			}
			wantError(t, err, *host, "x509", "cluster_ca_certificate")
			equal(t, "taken for an outage", !client.health.silentTill.IsZero(), false)
		})
	}
}

func TestCADigestIgnoresLayout(t *testing.T) {
	digest := func(s Settings) string { return connect(t, s).Endpoint().CADigest }
	host := new("https://h.test")
	inFile := digest(Settings{ConfigPath: kubeconfigFor(t, *host, "certificate-authority: ca.crt", "")})
	equal(t, "with CRLF", digest(Settings{Host: host, ClusterCACertificate: strings.ReplaceAll(serverPair().cert, "\n", "\r\n")}), inFile)
	equal(t, "another CA is the same", digest(Settings{Host: host, ClusterCACertificate: clientPair().cert}) == inFile, false)
}

func TestProxy(t *testing.T) {
	settings := serve(t, echo)
	first, second := proxy.StartTunnel(*settings.Host), proxy.StartTunnel(*settings.Host)
	t.Cleanup(first.Close)
	t.Cleanup(second.Close)
	t.Setenv("KUBE_PROXY_URL", first.URL)
	sentBy(t, connect(t, settings))
	settings.ProxyURL = second.URL
	sentBy(t, connect(t, settings))
	settings.ConfigPath = kubeconfigFor(t, *settings.Host, fmt.Sprintf("proxy-url: %q", first.URL), "")
	sentBy(t, connect(t, settings))
	equal(t, "uses of the variable's and the kubeconfig's proxy", first.Uses.Load(), 2)
	equal(t, "uses of the argument's proxy", second.Uses.Load(), 1)
}

// accepting lets in whoever has the token.
func accepting(token string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token {
			unauthorized(w, r)
			return
		}
		echo(w, r)
	}
}

func TestInClusterTokenRotates(t *testing.T) {
	furnish(t)
	var valid atomic.Value
	server, err := url.Parse(*serve(t, func(w http.ResponseWriter, r *http.Request) { accepting(valid.Load().(string))(w, r) }).Host)
	must(t, err)
	setenv(t, env{"KUBERNETES_SERVICE_HOST": server.Hostname(), "KUBERNETES_SERVICE_PORT": server.Port()})
	fleet := NewFleet(Settings{}, nil, false)
	fleet.podDir = "pod"
	client, err := fleet.Client("")
	must(t, err)
	for _, token := range []string{"first", "second"} {
		valid.Store(token)
		write(t, "pod/token", token+"\n")
		equal(t, "sent", sentBy(t, client).Authorization, "Bearer "+token)
	}
}

func jwtExpiringAt(expiry int64) string {
	return "e30." + base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"exp":%d}`, expiry)) + ".c2lnbmF0dXJl"
}

func TestRejectedToken(t *testing.T) {
	for token, advice := range map[string]string{
		"opaque-canary":     "Check that the credential is meant for this cluster",
		jwtExpiringAt(1e10): "Check that the credential is meant for this cluster",
		eksPrefix + base64.RawURLEncoding.EncodeToString([]byte("https://sts/?X-Amz-Date=20000101T000000Z")): "expired at 2000-01-01T00:15:00Z",
		jwtExpiringAt(946684800): "expired at 2000-01-01T00:00:00Z, and a fixed one cannot be renewed. Log in with exec, eks, gke or aks",
	} {
		var requests atomic.Int32
		settings := serve(t, func(w http.ResponseWriter, r *http.Request) { requests.Add(1); unauthorized(w, r) })
		settings.Token = token
		_, err := connect(t, settings).Do(t.Context(), version)
		wantError(t, err, *settings.Host+ownToken+": Unauthorized", advice)
		equal(t, "IsUnauthorized", apierrors.IsUnauthorized(err), true)
		equal(t, "requests", requests.Load(), 1)
		equal(t, "redacted", redact.Text(token), redact.Mask)
	}
}

// execPlugin counts its runs in the file that its argument names, and prints a
// new token each time.
func execPlugin(mode string) int {
	runs, _ := os.ReadFile(os.Args[1])
	if os.WriteFile(os.Args[1], append(runs, '.'), 0o600) != nil || mode == "fail" {
		fmt.Fprintln(os.Stderr, "session ended:", "eyJhbGciOiJub25lIn0."+jwtExpiringAt(1))
		return 3
	}
	for mode == "hang" {
		if time.Sleep(10 * time.Millisecond); !exists(os.Args[1]) {
			return 0
		}
	}
	if mode == "garble" {
		fmt.Println(`{"apiVersion":"client.authentication.k8s.io/v1","kind":"canary"}`)
		return 0
	}
	status := env{"token": fmt.Sprint("exec-token-", len(runs)+1)}
	switch mode {
	case "certificate":
		fresh := newPair()
		status = env{"clientCertificateData": fresh.cert, "clientKeyData": fresh.key}
	case "input":
		status["token"] = os.Getenv("KUBERNETES_EXEC_INFO")
	}
	_ = json.NewEncoder(os.Stdout).Encode(map[string]any{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": status})
	return 0
}

func execClient(t *testing.T, mode string, handler http.HandlerFunc) (client *Client, runs func() int) {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	counter := filepath.Join(t.TempDir(), "runs")
	settings := serve(t, handler)
	settings.Exec = &Exec{APIVersion: "client.authentication.k8s.io/v1", Command: self, Args: []string{counter}, Env: env{"EXEC_PLUGIN": mode}}
	return connect(t, settings), func() int {
		data, _ := os.ReadFile(counter)
		return len(data)
	}
}

func TestExecIsRenewedAfter401(t *testing.T) {
	t.Setenv("KUBE_TOKEN", "ambient")
	client, runs := execClient(t, "token", accepting("exec-token-2"))
	equal(t, "runs before the first request", runs(), 0)
	for range 3 {
		equal(t, "sent", sentBy(t, client).Authorization, "Bearer exec-token-2")
	}
	equal(t, "runs", runs(), 2)
	equal(t, "redacted", redact.Text("exec-token-2"), redact.Mask)
}

func TestExecCertificateIsRenewedAfter401(t *testing.T) {
	var first atomic.Pointer[x509.Certificate]
	client, runs := execClient(t, "certificate", func(w http.ResponseWriter, r *http.Request) {
		if first.CompareAndSwap(nil, r.TLS.PeerCertificates[0]); first.Load().Equal(r.TLS.PeerCertificates[0]) {
			unauthorized(w, r)
			return
		}
		echo(w, r)
	})
	equal(t, "sent", sentBy(t, client), carried{Certificate: true})
	equal(t, "runs", runs(), 2)
}

func TestExecIsToldOfTheCluster(t *testing.T) {
	self, err := os.Executable()
	must(t, err)
	server := *serve(t, echo).Host
	sent := sentBy(t, connect(t, Settings{Kubeconfig: fmt.Sprintf(`
current-context: c
contexts: [{name: c, context: {cluster: c, user: u}}]
clusters:
- name: c
  cluster: {server: %q, insecure-skip-tls-verify: true, extensions: [{name: client.authentication.k8s.io/exec, extension: {audience: a}}]}
users:
- name: u
  user:
    exec: {apiVersion: client.authentication.k8s.io/v1, command: %q, args: [%q], env: [{name: EXEC_PLUGIN, value: input}],
      provideClusterInfo: true, interactiveMode: Never}`, server, self, filepath.Join(t.TempDir(), "runs"))}))
	equal(t, "input", sent.Authorization, `Bearer {"kind":"ExecCredential","apiVersion":"client.authentication.k8s.io/v1","spec":{"cluster":{"server":"`+
		server+`","insecure-skip-tls-verify":true,"config":{"audience":"a"}},"interactive":false}}`)
}

func TestExecReportHidesSecrets(t *testing.T) {
	command := exec.CommandContext(t.Context(), "login", "--verbose", "--client-secret", "first", "--password=second", "--user", "ann")
	command.Env = []string{"AWS_SECRET_ACCESS_KEY=three", "AWS_PROFILE=ops"}
	equal(t, "report", strings.ReplaceAll(report("first second three\nann ops\n", command), redact.Mask, "*"), ", and reported:\n\n  * * *\n  ann ops")
}

func TestExecFailures(t *testing.T) {
	for mode, test := range map[string]struct {
		want string
		runs int
	}{
		"fail":   {"(exit status 3), and reported:\n\n  session ended: " + redact.Mask, 1},
		"garble": {": the command did not print an ExecCredential of client.authentication.k8s.io/v1", 1},
		"token":  {"Unauthorized", 2},
	} {
		client, runs := execClient(t, mode, unauthorized)
		for range 5 {
			_, err := client.Do(t.Context(), version)
			wantError(t, err, "could not log in to cluster "+client.Endpoint().URL+" with the exec command", test.want)
		}
		equal(t, mode+" runs", runs(), test.runs)
	}
}

func TestHangingExecCanBeInterrupted(t *testing.T) {
	client, runs := execClient(t, "hang", success)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for runs() == 0 {
			time.Sleep(time.Millisecond)
		}
		cancel()
	}()
	_, err := client.Do(ctx, version)
	equal(t, "cancelled", errors.Is(err, context.Canceled), true)
}

func TestOIDCRefreshIsSaved(t *testing.T) {
	fresh := jwtExpiringAt(2e10)
	issuer := serveWith(t, publicPair(), func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/token" {
			answerJSON(w, env{"token_endpoint": "https://" + r.Host + "/token"})
			return
		}
		equal(t, "refresh token", r.FormValue("refresh_token"), "refresh-1")
		answerJSON(w, env{"access_token": "unused", "id_token": fresh, "refresh_token": "refresh-2"})
	})
	user := fmt.Sprintf("auth-provider: {name: oidc, config: {idp-issuer-url: %q, client-id: c, refresh-token: refresh-1}}", issuer.URL)
	file := kubeconfigFor(t, *serve(t, echo).Host, "certificate-authority: ca.crt", user)
	equal(t, "sent", sentBy(t, connect(t, Settings{ConfigPath: file})).Authorization, "Bearer "+fresh)
	saved, err := os.ReadFile(file)
	must(t, err)
	equal(t, "saved", strings.Contains(string(saved), "refresh-2"), true)
}

func TestTokensAreSharedAndRenewedEarly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var fetches int
		var outage error
		cache := newTokenCache(func(context.Context) (string, time.Time, error) {
			fetches++
			return fmt.Sprint(fetches), time.Now().Add(15 * time.Minute), outage
		}, fetchTimeout)
		after := func(pause time.Duration) string {
			time.Sleep(pause)
			token, err := cache.get(t.Context())
			if err != nil {
				return err.Error()
			}
			return token.value
		}
		var all sync.WaitGroup
		for range 50 {
			all.Go(func() { equal(t, "at once", after(0), "1") })
		}
		all.Wait()
		equal(t, "after 9 minutes", after(9*time.Minute), "1")
		equal(t, "after 11 minutes", after(2*time.Minute), "2")
		outage = errors.New("down")
		equal(t, "when renewal fails early", after(11*time.Minute), "2")
		equal(t, "when it fails late", after(5*time.Minute), "down")
	})
}

func TestWaitersShareAFailedLogin(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var fetches int
		cache := newTokenCache(func(ctx context.Context) (string, time.Time, error) {
			fetches++
			<-ctx.Done()
			return "", time.Time{}, errors.New("nobody logged in")
		}, execPatience)
		get := func() {
			_, err := cache.get(t.Context())
			wantError(t, err, "nobody logged in")
		}
		for range 10 {
			go get()
		}
		time.Sleep(time.Hour)
		synctest.Wait()
		equal(t, "fetches for those who came together", fetches, 1)
		get()
		equal(t, "fetches after one who came later", fetches, 2)
	})
}

func TestExecAnswers(t *testing.T) {
	const v1beta1 = "client.authentication.k8s.io/v1beta1"
	for _, output := range []string{
		`{"kind": "ExecCredential", "apiVersion": "` + v1beta1 + `", "spec": {}, "status": {"token": "answered", "expirationTimestamp": "2030-01-02T03:04:05Z"}}`,
		"apiVersion: " + v1beta1 + "\nstatus:\n  token: answered\n  expirationTimestamp: 2030-01-02T03:04:05Z\n",
	} {
		status, err := parseCredential([]byte(output), v1beta1)
		must(t, err)
		equal(t, "token and expiry", fmt.Sprint(status.Token, " ", status.ExpirationTimestamp.Unix()), "answered 1893553445")
		_, err = parseCredential([]byte(output), "client.authentication.k8s.io/v1")
		wantError(t, err, `answered in "`+v1beta1)
	}
}

func TestExecCertificateCanBeWithdrawn(t *testing.T) {
	certificate, key, err := cert.GenerateSelfSignedCertKey("client", nil, nil)
	must(t, err)
	p := &plugin{connections: connrotation.NewConnectionTracker()}
	wantError(t, p.present(string(certificate), ""), "key input")
	must(t, p.present(string(certificate), string(key)))
	must(t, p.present("", ""))
	equal(t, "certificates presented", len(p.certificate.Load().Certificate), 0)
}
