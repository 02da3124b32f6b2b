package cluster

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"

	"hawser.local/hawser/internal/redact"
)

// GKE logs in to Google Kubernetes Engine with a key, or with application
// default credentials.
type GKE struct {
	Credentials               string // A credentials file's contents, or its path.
	ImpersonateServiceAccount string
}

// Without the second scope, GKE knows a service account only by its number.
var gkeScopes = []string{"https://www.googleapis.com/auth/cloud-platform", "https://www.googleapis.com/auth/userinfo.email"}

func (g *GKE) check(found *problems) {
	if g != nil && strings.Contains(g.ImpersonateServiceAccount, "/") {
		found.add("gke.impersonate_service_account", "must be the service account's email address alone")
	}
}

func (g *GKE) login() *cloudLogin {
	description := "the gke login"
	if g.ImpersonateServiceAccount != "" {
		description += " as " + g.ImpersonateServiceAccount
	}
	return &cloudLogin{description, func(ctx context.Context) (string, time.Time, error) {
		calls := &googleCalls{ctx: ctx}
		token, err := g.token(context.WithValue(ctx, oauth2.HTTPClient, &http.Client{Transport: calls}))
		if err != nil && calls.passing {
			err = passingLoginError{err}
		}
		if err != nil {
			return "", time.Time{}, err
		}
		return token.AccessToken, token.Expiry, nil
	}}
}

// googleCalls makes up for what Google's library lacks: it ignores the context,
// does not retry, and turns the cause of a failure into text.
type googleCalls struct {
	ctx     context.Context
	passing bool // The latest call failed in a way that may pass.
}

func (c *googleCalls) RoundTrip(request *http.Request) (*http.Response, error) {
	answer, err := http.DefaultTransport.RoundTrip(request.WithContext(c.ctx))
	c.passing = err != nil || answer.StatusCode >= 500 || answer.StatusCode == http.StatusTooManyRequests
	return answer, err
}

func (g *GKE) token(ctx context.Context) (*oauth2.Token, error) {
	credentials, err := g.credentials(ctx)
	if err != nil {
		return nil, err
	}
	token, err := credentials.TokenSource.Token()
	if err != nil || g.ImpersonateServiceAccount == "" {
		return token, err
	}
	redact.Add(token.AccessToken)
	return impersonate(ctx, token, g.ImpersonateServiceAccount)
}

func (g *GKE) credentials(ctx context.Context) (*google.Credentials, error) {
	if g.Credentials == "" {
		return google.FindDefaultCredentials(ctx, gkeScopes...)
	}
	data, err := contentsOrFile("gke.credentials", g.Credentials, "{")
	if err != nil {
		return nil, err
	}
	var file struct {
		Type         google.CredentialsType `json:"type"`
		PrivateKey   string                 `json:"private_key"`
		RefreshToken string                 `json:"refresh_token"`
	}
	if json.Unmarshal(data, &file) != nil || file.Type == "" {
		return nil, errors.New("gke.credentials is not a Google credentials file in JSON")
	}
	redact.Add(file.PrivateKey, file.RefreshToken)
	return google.CredentialsFromJSONWithType(ctx, data, file.Type, gkeScopes...)
}

// impersonate calls generateAccessToken of the IAM Credentials API.
func impersonate(ctx context.Context, source *oauth2.Token, account string) (*oauth2.Token, error) {
	endpoint := cmp.Or(os.Getenv("CLOUDSDK_API_ENDPOINT_OVERRIDES_IAMCREDENTIALS"), "https://iamcredentials.googleapis.com")
	address := strings.TrimRight(endpoint, "/") + "/v1/projects/-/serviceAccounts/" + url.PathEscape(account) + ":generateAccessToken"
	body, _ := json.Marshal(map[string][]string{"scope": gkeScopes}) // Strings always encode.
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	answer, err := oauth2.NewClient(ctx, oauth2.StaticTokenSource(source)).Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = answer.Body.Close() }()

	var result struct {
		AccessToken string
		ExpireTime  time.Time
		Error       struct{ Message string }
	}
	if err := json.NewDecoder(answer.Body).Decode(&result); err != nil || result.AccessToken == "" {
		return nil, fmt.Errorf("the IAM Credentials API gave no token (%s). %s", answer.Status, result.Error.Message)
	}
	return &oauth2.Token{AccessToken: result.AccessToken, Expiry: result.ExpireTime}, nil
}
