package e2e

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/client-go/util/cert"

	"hawser.local/hawser/internal/testcluster/toolbox"
)

// issuer stands in for a cloud's token service, and for its cluster's check of a token.
// The signatures in what it receives are verified by the tests of internal/cluster.
type issuer struct {
	mu       sync.Mutex
	life     time.Duration
	expiries map[string]time.Time
	used     map[string]bool
	refusals int
}

func (i *issuer) issue() (token string, life time.Duration) {
	i.mu.Lock()
	defer i.mu.Unlock()
	token = fmt.Sprintf("issued-token-%d", len(i.expiries))
	i.expiries[token] = time.Now().Add(i.life)
	return token, i.life
}

func (i *issuer) accepts(token string) bool {
	i.mu.Lock()
	defer i.mu.Unlock()
	if _, issued := i.expiries[token]; !issued || i.refusals > 0 {
		i.refusals--
		delete(i.used, token)
		i.expiries[token] = time.Time{}
		return false
	}
	i.used[token] = true
	return !i.expiries[token].IsZero()
}

// restart revokes every token, and has the cluster refuse the next few that it is shown.
func (i *issuer) restart(life time.Duration, refusals int) {
	i.mu.Lock()
	defer i.mu.Unlock()
	for token := range i.expiries {
		i.expiries[token] = time.Time{}
	}
	i.life, i.refusals, i.used = life, refusals, map[string]bool{}
}

func (i *issuer) tokensUsed() int {
	i.mu.Lock()
	defer i.mu.Unlock()
	return len(i.used)
}

func expectSent(t *testing.T, r *http.Request, fields map[string]string) {
	t.Helper()
	for name, want := range fields {
		got, _, _ := strings.Cut(r.FormValue(name), " ")
		expectEqual(t, name+" sent to "+r.URL.Path, got, want)
	}
}

// A standIn points a login at its issuer. It returns the login's arguments, and the cluster's check.
type standIn func(w *workspace, i *issuer) (arguments string, accepts func(string) bool)

func standInEKS(w *workspace, i *issuer) (string, func(string) bool) {
	const role = "arn:aws:iam::111122223333:role/deploy"
	w.Env["AWS_ACCESS_KEY_ID"], w.Env["AWS_SECRET_ACCESS_KEY"] = "BASEKEY", "base-secret"
	w.Env["AWS_ENDPOINT_URL"] = w.cluster.serveTLS(func(out http.ResponseWriter, r *http.Request) {
		expectSent(w.t, r, map[string]string{"Action": "AssumeRole", "RoleArn": role})
		expectContains(w.t, r.Header.Get("Authorization"), "Credential=BASEKEY/")
		token, life := i.issue()
		fmt.Fprintf(out, `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>ROLEKEY</AccessKeyId>
			<SecretAccessKey>role-secret</SecretAccessKey><SessionToken>%s</SessionToken><Expiration>%s</Expiration>
			</Credentials></AssumeRoleResult></AssumeRoleResponse>`, token, time.Now().Add(life).UTC().Format(time.RFC3339))
	})
	return fmt.Sprintf(`eks = { cluster_name = "prod", region = "eu-west-1", role_arn = %q }`, role), func(token string) bool {
		decoded, _ := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(token, "k8s-aws-v1."))
		_, rawQuery, _ := strings.Cut(string(decoded), "?")
		query, _ := url.ParseQuery(rawQuery)
		return query.Get("Action") == "GetCallerIdentity" && query.Get("X-Amz-SignedHeaders") == "host;x-k8s-aws-id" &&
			strings.HasSuffix(query.Get("X-Amz-Credential"), "/eu-west-1/sts/aws4_request") && i.accepts(query.Get("X-Amz-Security-Token"))
	}
}

func standInGKE(w *workspace, i *issuer) (string, func(string) bool) {
	google := w.cluster.serveTLS(func(out http.ResponseWriter, r *http.Request) {
		out.Header().Set("Content-Type", "application/json")
		if r.URL.Path == "/token" {
			expectSent(w.t, r, map[string]string{"grant_type": "urn:ietf:params:oauth:grant-type:jwt-bearer"})
			fmt.Fprint(out, `{"access_token": "token-of-ci", "expires_in": 3600}`)
			return
		}
		expectEqual(w.t, "impersonation", r.URL.Path+" "+r.Header.Get("Authorization"),
			"/v1/projects/-/serviceAccounts/deploy@p.test:generateAccessToken Bearer token-of-ci")
		token, life := i.issue()
		fmt.Fprintf(out, `{"accessToken": %q, "expireTime": %q}`, token, time.Now().Add(life).Format(time.RFC3339))
	})
	w.Env["CLOUDSDK_API_ENDPOINT_OVERRIDES_IAMCREDENTIALS"] = google
	key := try(json.Marshal(map[string]string{"type": "service_account", "client_email": "ci@p.test", "private_key": rsaKey(), "token_uri": google + "/token"})).or(w.t)
	return fmt.Sprintf(`gke = { credentials = %q, impersonate_service_account = "deploy@p.test" }`, key), i.accepts
}

var rsaKey = sync.OnceValue(func() string {
	_, key, _ := cert.GenerateSelfSignedCertKey("ci", nil, nil) // A login with no key fails loudly.
	return string(key)
})

func standInAKS(w *workspace, i *issuer) (string, func(string) bool) {
	w.Env["AZURE_AUTHORITY_HOST"] = w.cluster.serveTLS(func(out http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/tenant/v2.0/.well-known/openid-configuration" {
			fmt.Fprintf(out, `{"token_endpoint": "%[1]s/token", "authorization_endpoint": "%[1]s/authorize", "issuer": "%[1]s/v2.0"}`, "https://"+r.Host+"/tenant")
			return
		}
		expectSent(w.t, r, map[string]string{
			"grant_type": "client_credentials", "client_id": "app", "client_secret": "azure-secret", "scope": "6dae42f8-4368-4678-94ff-3960e28e3630/.default",
		})
		token, life := i.issue()
		fmt.Fprintf(out, `{"access_token": %q, "expires_in": %.0f}`, token, life.Seconds())
	})
	return `aks = { tenant_id = "tenant", client_id = "app", client_secret = "azure-secret" }`, i.accepts
}

// standInExec asks its issuer through kubectl, the one HTTP client that the tests are sure to have.
func standInExec(w *workspace, i *issuer) (string, func(string) bool) {
	server := w.cluster.serveTLS(func(out http.ResponseWriter, _ *http.Request) {
		token, life := i.issue()
		fmt.Fprintf(out, `{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": %q, "expirationTimestamp": %q}}`,
			token, time.Now().Add(life).Format(time.RFC3339))
	})
	return fmt.Sprintf(`exec = { api_version = "client.authentication.k8s.io/v1", command = %q, args = ["get", "--raw=/", "--token=none", "--server=%s"] }`,
		try(toolbox.Kubectl.Path(w.t.Context())).or(w.t), server), i.accepts
}

func TestLoginsAreRenewed(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		w.Env["SSL_CERT_FILE"] = filepath.Join(w.cluster.Dir, "ca.crt")
		issuers, entries := map[string]*issuer{}, ""
		for name, start := range map[string]standIn{"eks": standInEKS, "gke": standInGKE, "aks": standInAKS, "exec": standInExec} {
			issuers[name] = &issuer{life: time.Hour, expiries: map[string]time.Time{}, used: map[string]bool{}}
			g := w.cluster.gateway()
			login, accepts := start(w, issuers[name])
			g.check(accepts)
			entries += fmt.Sprintf("%s = {\n%s%s\n}\n", name, g.arguments(), login)
		}
		restart := func(life time.Duration, refusals int) {
			for _, i := range issuers {
				i.restart(life, refusals)
			}
		}
		w.provider("clusters = {\n" + entries + "}")
		w.config(`
resource "kubernetes_config_map_v1" "early" {
  for_each = toset(["eks", "gke", "aks", "exec"])
  cluster  = each.key
  metadata {
    name      = "early-${each.key}"
    namespace = var.namespace
  }
}

resource "terraform_data" "long_step" {
  depends_on = [kubernetes_config_map_v1.early]
  provisioner "local-exec" { command = "sleep 4" }
}

resource "kubernetes_config_map_v1" "late" {
  depends_on = [terraform_data.long_step]
  for_each   = kubernetes_config_map_v1.early
  cluster    = each.key
  metadata {
    name      = "late-${each.key}"
    namespace = var.namespace
  }
}`)
		w.run("plan", "-out=plan")

		// The plan outlives its tokens, and the apply's tokens expire as it runs. The
		// clusters do not look at the time, so no 401 prompts the renewal.
		restart(4*time.Second, 0)
		w.apply("plan")
		for name, i := range issuers {
			w.cluster.get(w.cluster.ref("v1", "ConfigMap", "late-"+name))
			expectEqual(t, name+" was renewed", i.tokensUsed() > 1, true)
		}
		expectNone(t, w.readableState(), "issued-token", "azure-secret", "role-secret", "PRIVATE KEY")

		restart(time.Hour, 1)
		w.expectEmptyPlan()

		restart(time.Hour, 1000)
		refusal := w.fails("plan")
		expectContains(t, refusal, `the eks login for "prod"`, "the gke login as deploy@p.test", "the aks login as client app", "the exec command", "Unauthorized")
		expectNone(t, refusal, "issued-token")
	})
}

func TestLoginFailures(t *testing.T) {
	forEachCLI(t, func(t *testing.T, w *workspace) {
		expired := "e30." + base64.RawURLEncoding.EncodeToString([]byte(`{"exp": 946684800}`)) + ".c2ln"
		w.provider(fmt.Sprintf(`
clusters = { for name, login in {
  expired = { token = %q }
  absent  = { exec = { api_version = "client.authentication.k8s.io/v1", command = "./no-such-login" } }
  failing = { exec = {
    api_version = "client.authentication.k8s.io/v1"
    command     = "sh"
    args        = ["-c", "echo The session for $PROFILE has expired, with $CLIENT_SECRET >&2; exit 3"]
    env         = { PROFILE = "deploy", CLIENT_SECRET = "canary-value" }
  } }
} : name => merge(login, { host = %q, cluster_ca_certificate = %q }) }`, expired, w.cluster.URL, w.cluster.CA))
		w.fleetOf("expired", "absent", "failing")
		output := w.applyFails()
		expectContains(t, output, "expired at 2000-01-01T00:00:00Z", "Log in with exec, eks, gke or aks",
			"exit status 3", "The session for deploy has expired", "Install it where Terraform runs")
		expectNone(t, output, "canary-value", expired)
	})
}
