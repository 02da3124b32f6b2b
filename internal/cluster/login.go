package cluster

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/transport"
	"k8s.io/client-go/util/cert"

	"hawser.local/hawser/internal/redact"
)

// login is how a client proves who it is.
type login struct {
	description string
	tokens      *tokenCache // Nil where client-go supplies the credential.
	renewable   bool        // A second try after a 401 may carry a new credential.
	fixedToken  bool
	expiry      time.Time // Of a fixed credential, where it can be told.
	plugin      *plugin   // Nil without an exec command.
}

// cloudLogin is a login through a cloud's SDK.
type cloudLogin struct {
	description string
	fetch       fetchToken
}

func (s Settings) cloudLogin() *cloudLogin {
	switch {
	case s.EKS != nil:
		return s.EKS.login()
	case s.GKE != nil:
		return s.GKE.login()
	case s.AKS != nil:
		return s.AKS.login()
	}
	return nil
}

// contentsOrFile reads an argument that is a file's contents if it has the
// marker, and else a path. No error quotes it, since it may be a mangled key.
func contentsOrFile(argument, value, marker string) ([]byte, error) {
	if strings.Contains(value, marker) {
		return withoutBOM(value), nil
	}
	data, err := os.ReadFile(expandHome(value))
	if err == nil {
		return withoutBOM(string(data)), nil
	}
	if isEncoded(value, marker) {
		return nil, &ArgumentError{argument, "is base64-encoded: wrap it in base64decode()"}
	}
	return nil, &ArgumentError{argument, fmt.Sprintf("is neither a file's contents nor the path of a readable file (%v)", errors.Unwrap(err))}
}

// chooseLogin names the credential that the server will go by, and takes over
// from client-go those that have to be renewed.
func chooseLogin(config *rest.Config, origin string, cloud *cloudLogin) (login, error) {
	defer func() { config.ExecProvider = nil }()
	switch {
	case !rest.IsConfigTransportTLS(*config):
		return login{description: "no credentials, since the URL is not https"}, nil
	case cloud != nil:
		return login{description: cloud.description, tokens: newTokenCache(cloud.fetch, fetchTimeout), renewable: true}, nil
	case len(config.CertData) > 0 || config.CertFile != "":
		return login{description: "the client certificate " + origin, expiry: certificateExpiry(config.CertData)}, nil
	case config.BearerTokenFile != "":
		tokens := newTokenCache(tokenFile(config.BearerTokenFile), fetchTimeout)
		config.BearerToken, config.BearerTokenFile = "", ""
		return login{description: "the token file " + origin, tokens: tokens, renewable: true}, nil
	case config.BearerToken != "":
		return login{description: "the token " + origin, fixedToken: true, expiry: tokenExpiry(config.BearerToken)}, nil
	case config.Username != "":
		return login{description: "the username and password " + origin}, nil
	case config.ExecProvider != nil:
		p, err := pluginFor(config)
		if err != nil {
			return login{}, err
		}
		return login{description: fmt.Sprintf("the exec command %q %s", p.config.Command, origin), tokens: p.tokens, renewable: true, plugin: p}, nil
	case config.AuthProvider != nil:
		return login{description: fmt.Sprintf("the auth-provider %q %s", config.AuthProvider.Name, origin)}, nil
	}
	return login{description: "no credentials"}, nil
}

// transport returns the way to the server, with whatever credential is not a renewed token.
func (l login) transport(config *rest.Config) (http.RoundTripper, error) {
	settings, err := config.TransportConfig()
	if err != nil {
		return nil, err
	}
	if l.plugin != nil {
		l.plugin.attach(settings)
	}
	return transport.New(settings)
}

// rejectionAdvice says what to do about a 401.
func (l login) rejectionAdvice(now time.Time) string {
	const (
		check = "Check that the credential is meant for this cluster, and is still valid."
		renew = "a fixed one cannot be renewed. Log in with exec, eks, gke or aks, which renew theirs during a run."
	)
	switch {
	case l.expiry.IsZero() && l.fixedToken:
		return check + " The token may have expired, and " + renew
	case l.expiry.IsZero() || l.expiry.After(now):
		return check
	}
	return fmt.Sprintf("The credential expired at %s, and %s", l.expiry.UTC().Format(time.RFC3339), renew)
}

func certificateExpiry(data []byte) time.Time {
	certificates, err := cert.ParseCertsPEM(data)
	if err != nil {
		return time.Time{}
	}
	return certificates[0].NotAfter
}

// tokenExpiry reads a JWT's exp claim, or the date of an EKS token. It serves only to word an error, so the
// signature does not matter.
func tokenExpiry(token string) time.Time {
	if encoded, isEKS := strings.CutPrefix(token, eksPrefix); isEKS {
		return eksExpiry(encoded)
	}
	parts := strings.Split(token, ".")
	if len(parts) != 3 {
		return time.Time{}
	}
	var claims struct{ Exp float64 }
	payload, err := base64.RawURLEncoding.DecodeString(parts[1])
	if err != nil || json.Unmarshal(payload, &claims) != nil || claims.Exp == 0 {
		return time.Time{}
	}
	return time.Unix(int64(claims.Exp), 0)
}

// tokenFile reads a token that something else, such as the kubelet, rotates.
func tokenFile(path string) fetchToken {
	return func(context.Context) (string, time.Time, error) {
		data, err := os.ReadFile(path)
		token := strings.TrimSpace(string(data))
		if err == nil && token == "" {
			err = errors.New("the token is empty")
		}
		return token, time.Now().Add(2 * time.Minute), err
	}
}

// registerSecrets covers the fixed credentials. Tokens that are fetched later
// are registered as they are sent.
func registerSecrets(t target) {
	redact.Add(t.user.Token, t.user.Password, string(t.user.ClientKeyData))
	if provider := t.user.AuthProvider; provider != nil {
		redact.Add(provider.Config["client-secret"], provider.Config["id-token"], provider.Config["refresh-token"])
	}
	if proxy, err := url.Parse(t.cluster.ProxyURL); err == nil {
		password, _ := proxy.User.Password()
		redact.Add(password)
	}
}
