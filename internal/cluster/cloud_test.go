package cluster

import (
	"crypto"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"k8s.io/client-go/util/cert"
)

// bearerOf returns the token that a cloud login sends to the API server.
func bearerOf(t *testing.T, login Settings, api http.HandlerFunc) string {
	t.Helper()
	return strings.TrimPrefix(sentBy(t, cloudClient(t, login, api)).Authorization, "Bearer ")
}

func cloudClient(t *testing.T, login Settings, api http.HandlerFunc) *Client {
	t.Helper()
	settings := serve(t, api)
	settings.EKS, settings.GKE, settings.AKS = login.EKS, login.GKE, login.AKS
	return connect(t, settings)
}

// standInAWS serves AssumeRole, and points the SDK at itself and at nothing else.
func standInAWS(t *testing.T) (host string) {
	sts := serveWith(t, publicPair(), func(w http.ResponseWriter, r *http.Request) {
		equal(t, "call", r.FormValue("Action")+" "+r.FormValue("RoleArn")+" "+r.FormValue("RoleSessionName"),
			"AssumeRole arn:aws:iam::111122223333:role/deploy EKSGetTokenAuth")
		equal(t, "signed by the base key", strings.Contains(r.Header.Get("Authorization"), "Credential=ENVKEY/"), true)
		_, _ = fmt.Fprintf(w, `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>ROLEKEY</AccessKeyId>
			<SecretAccessKey>role-secret</SecretAccessKey><SessionToken>role-session</SessionToken><Expiration>%s</Expiration>
			</Credentials></AssumeRoleResult></AssumeRoleResponse>`, time.Now().Add(time.Hour).UTC().Format(time.RFC3339))
	})
	profiles := write(t, filepath.Join(t.TempDir(), "config"),
		"[profile ops]\nregion = eu-north-1\naws_access_key_id = OPSKEY\naws_secret_access_key = ops-secret\n")
	setenv(t, env{
		"AWS_ACCESS_KEY_ID": "ENVKEY", "AWS_SECRET_ACCESS_KEY": "env-secret", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_CONFIG_FILE": profiles, "AWS_SHARED_CREDENTIALS_FILE": profiles + ".absent", "AWS_ENDPOINT_URL": sts.URL,
	})
	return strings.TrimPrefix(sts.URL, "https://")
}

// The token must be exactly the URL that STS would accept from the cluster's
// authenticator, which adds the x-k8s-aws-id header and allows no other parameter.
func TestEKSToken(t *testing.T) {
	for name, test := range map[string]struct {
		eks    EKS
		signer aws.Credentials
		region string
	}{
		"the environment": {EKS{}, aws.Credentials{AccessKeyID: "ENVKEY", SecretAccessKey: "env-secret"}, "us-east-1"},
		"a profile":       {EKS{Profile: "ops"}, aws.Credentials{AccessKeyID: "OPSKEY", SecretAccessKey: "ops-secret"}, "eu-north-1"},
		"a role": {
			EKS{Region: "eu-west-1", RoleARN: "arn:aws:iam::111122223333:role/deploy"},
			aws.Credentials{AccessKeyID: "ROLEKEY", SecretAccessKey: "role-secret", SessionToken: "role-session"}, "eu-west-1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			host := standInAWS(t)
			test.eks.ClusterName = "prod"
			encoded, prefixed := strings.CutPrefix(bearerOf(t, Settings{EKS: &test.eks}, echo), "k8s-aws-v1.")
			equal(t, "prefix", prefixed, true)
			decoded, err := base64.RawURLEncoding.DecodeString(encoded)
			must(t, err)
			got, err := url.Parse(string(decoded))
			must(t, err)
			signedAt, err := time.Parse("20060102T150405Z", got.Query().Get("X-Amz-Date"))
			must(t, err)

			call, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "https://"+host+"/?Action=GetCallerIdentity&Version=2011-06-15&X-Amz-Expires=60", nil)
			must(t, err)
			call.Header.Set("x-k8s-aws-id", "prod")
			want, _, err := v4.NewSigner().PresignHTTP(t.Context(), test.signer, call, fmt.Sprintf("%x", sha256.Sum256(nil)), "sts", test.region, signedAt)
			must(t, err)
			equal(t, "URL", string(decoded), want)
			equal(t, "signed headers", got.Query().Get("X-Amz-SignedHeaders"), "host;x-k8s-aws-id")
		})
	}
}

// signedClaims checks that the client's key signed a JWT, and returns its claims.
func signedClaims(t *testing.T, jwt string) (claims map[string]any) {
	certificates, _ := cert.ParseCertsPEM([]byte(clientPair().cert))
	key := certificates[0].PublicKey.(*rsa.PublicKey)
	parts := strings.Split(jwt+"..", ".")
	payload, _ := base64.RawURLEncoding.DecodeString(parts[1])
	signature, _ := base64.RawURLEncoding.DecodeString(parts[2])
	digest := sha256.Sum256([]byte(parts[0] + "." + parts[1]))
	if rsa.VerifyPKCS1v15(key, crypto.SHA256, digest[:], signature) != nil && rsa.VerifyPSS(key, crypto.SHA256, digest[:], signature, nil) != nil {
		t.Error("the assertion is not signed with the client's key")
	}
	_ = json.Unmarshal(payload, &claims)
	return claims
}

// standInGoogle returns a key file that leads to it. Its first answer is a 503.
func standInGoogle(t *testing.T) (key string) {
	const platform, email = "https://www.googleapis.com/auth/cloud-platform", "https://www.googleapis.com/auth/userinfo.email"
	var calls atomic.Int32
	google := serveWith(t, publicPair(), func(w http.ResponseWriter, r *http.Request) {
		switch call := calls.Add(1); {
		case call == 1:
			w.WriteHeader(http.StatusServiceUnavailable)
		case r.URL.Path == "/token":
			claims := signedClaims(t, r.FormValue("assertion"))
			equal(t, "grant", r.FormValue("grant_type"), "urn:ietf:params:oauth:grant-type:jwt-bearer")
			equal(t, "claims", fmt.Sprint(claims["iss"], " ", claims["scope"]), "ci@p.test "+platform+" "+email)
			answerJSON(w, map[string]any{"access_token": fmt.Sprint("google-", call-1), "expires_in": 3600})
		case r.URL.Path == "/v1/projects/-/serviceAccounts/deploy@p.test:generateAccessToken":
			body, _ := io.ReadAll(r.Body)
			equal(t, "call", r.Method+" "+r.Header.Get("Authorization"), "POST Bearer google-1")
			equal(t, "body", string(body), fmt.Sprintf(`{"scope":[%q,%q]}`, platform, email))
			answerJSON(w, env{"accessToken": "as-deploy", "expireTime": time.Now().Add(time.Hour).Format(time.RFC3339)})
		default:
			page(403, "application/json", `{"error":{"message":"Permission denied"}}`)(w, r)
		}
	})
	data, err := json.Marshal(env{"type": "service_account", "client_email": "ci@p.test", "private_key": clientPair().key, "token_uri": google.URL + "/token"})
	must(t, err)
	setenv(t, env{
		"CLOUDSDK_API_ENDPOINT_OVERRIDES_IAMCREDENTIALS": google.URL + "/",
		"GOOGLE_APPLICATION_CREDENTIALS":                 write(t, filepath.Join(t.TempDir(), "key.json"), string(data)),
	})
	return string(data)
}

func TestGKEToken(t *testing.T) {
	bearer := func(gke GKE, api http.HandlerFunc) string { return bearerOf(t, Settings{GKE: &gke}, api) }
	equal(t, "a key", bearer(GKE{Credentials: standInGoogle(t)}, echo), "google-1")
	equal(t, "a path", bearer(GKE{Credentials: write(t, filepath.Join(t.TempDir(), "key"), "\ufeff"+standInGoogle(t))}, echo), "google-1")
	equal(t, "impersonation", bearer(GKE{Credentials: standInGoogle(t), ImpersonateServiceAccount: "deploy@p.test"}, echo), "as-deploy")
	standInGoogle(t)
	equal(t, "default credentials, renewed after a 401", bearer(GKE{}, accepting("google-2")), "google-2")
}

// standInAzure serves Entra ID and a managed identity endpoint. Its tokens name
// the proof that they were given for.
func standInAzure(t *testing.T) {
	const resource = "6dae42f8-4368-4678-94ff-3960e28e3630"
	var issued atomic.Int32
	azure := serveWith(t, publicPair(), func(w http.ResponseWriter, r *http.Request) {
		tenant := "https://" + r.Host + "/tenant"
		switch r.URL.Path {
		case "/tenant/v2.0/.well-known/openid-configuration":
			answerJSON(w, env{"token_endpoint": tenant + "/token", "authorization_endpoint": tenant + "/authorize", "issuer": tenant + "/v2.0"})
		case "/tenant/token":
			equal(t, "grant", r.FormValue("grant_type")+" "+r.FormValue("client_id"), "client_credentials app")
			equal(t, "scope", strings.Split(r.FormValue("scope"), " ")[0], resource+"/.default")
			proof := r.FormValue("client_secret") + r.FormValue("client_assertion")
			if strings.Contains(proof, ".") {
				proof = fmt.Sprint("signed-by-", signedClaims(t, proof)["iss"])
			}
			answerJSON(w, map[string]any{"access_token": fmt.Sprint(proof, "-", issued.Add(1)), "expires_in": 3600})
		case "/identity":
			equal(t, "identity call", r.Header.Get("X-Identity-Header")+" "+r.FormValue("resource"), "guard "+resource)
			answerJSON(w, env{"access_token": "managed-" + r.FormValue("client_id"), "expires_on": fmt.Sprint(time.Now().Unix() + 3600)})
		default:
			t.Errorf("unexpected call to %s", r.URL.Path)
		}
	})
	setenv(t, env{
		"AZURE_AUTHORITY_HOST": azure.URL, "AZURE_TOKEN_CREDENTIALS": "prod",
		"IDENTITY_ENDPOINT": azure.URL + "/identity", "IDENTITY_HEADER": "guard",
	})
}

func TestAKSToken(t *testing.T) {
	federated := write(t, filepath.Join(t.TempDir(), "token"), "federated")
	leaf, _, _ := strings.Cut(clientPair().cert, "-----END CERTIFICATE-----\n")
	pem := leaf + "-----END CERTIFICATE-----\n" + clientPair().key
	workload := env{"AZURE_TENANT_ID": "tenant", "AZURE_CLIENT_ID": "app", "AZURE_FEDERATED_TOKEN_FILE": federated}
	for name, test := range map[string]struct {
		aks  AKS
		env  env
		want string
	}{
		"a secret":                 {AKS{TenantID: "tenant", ClientID: "app", ClientSecret: "hush"}, nil, "hush-1"},
		"renewed after a 401":      {AKS{ClientSecret: "hush"}, workload, "hush-2"},
		"a certificate":            {AKS{TenantID: "tenant", ClientID: "app", ClientCertificate: pem}, nil, "signed-by-app-1"},
		"a federated token":        {AKS{TenantID: "tenant", ClientID: "app", FederatedTokenFile: federated}, nil, "federated-1"},
		"the default chain":        {AKS{}, workload, "federated-1"},
		"a client beats variables": {AKS{ClientID: "app"}, env{"AZURE_TENANT_ID": "tenant", "AZURE_CLIENT_ID": "other", "AZURE_CLIENT_SECRET": "hush"}, "hush-1"},
		"a system identity":        {AKS{ManagedIdentity: true}, nil, "managed-"},
		"an assigned identity":     {AKS{ManagedIdentity: true, ClientID: "app"}, nil, "managed-app"},
	} {
		t.Run(name, func(t *testing.T) {
			standInAzure(t)
			setenv(t, test.env)
			equal(t, "token", bearerOf(t, Settings{AKS: &test.aks}, accepting(test.want)), test.want)
		})
	}
}

func TestCloudLoginFailures(t *testing.T) {
	standInAWS(t)
	standInAzure(t)
	key := standInGoogle(t)
	for want, login := range map[string]Settings{
		`the eks login for "prod": failed to get shared config profile, absent`:                 {EKS: &EKS{ClusterName: "prod", Profile: "absent"}},
		"as x@p.test: the IAM Credentials API gave no token (403 Forbidden). Permission denied": {GKE: &GKE{Credentials: key, ImpersonateServiceAccount: "x@p.test"}},
		"gke.credentials is base64-encoded":                                                     {GKE: &GKE{Credentials: base64.StdEncoding.EncodeToString([]byte(key))}},
		"gke.credentials is not a Google credentials file":                                      {GKE: &GKE{Credentials: "{canary"}},
		"aks.client_certificate is neither a file's contents nor the path":                      {AKS: &AKS{TenantID: "tenant", ClientID: "app", ClientCertificate: "canary"}},
		"aks needs both tenant_id and client_id":                                                {AKS: &AKS{ClientSecret: "canary"}},
		"aks.client_id needs one of":                                                            {AKS: &AKS{TenantID: "tenant", ClientID: "app"}},
	} {
		client := cloudClient(t, login, func(http.ResponseWriter, *http.Request) { t.Error("a request went out without a login") })
		_, err := client.Do(t.Context(), version)
		wantError(t, err, "could not log in to cluster "+client.Endpoint().URL, want)
		equal(t, "the error quotes a credential", strings.Contains(err.Error(), "canary"), false)
	}
}
