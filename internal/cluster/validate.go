package cluster

import (
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// ArgumentError is a fault in one argument. It never quotes a credential.
type ArgumentError struct {
	Argument string // As the user spells it, such as "host" or "eks.cluster_name".
	Problem  string // Continues a sentence that starts with the argument.
}

func (e *ArgumentError) Error() string { return e.Argument + " " + e.Problem }

type problems []*ArgumentError

func (p *problems) add(argument, format string, values ...any) {
	*p = append(*p, &ArgumentError{argument, fmt.Sprintf(format, values...)})
}

// Validate checks the arguments without any I/O. It does not miss what a
// KUBE_* variable or an unknown value may yet supply.
func (s Settings) Validate() []*ArgumentError {
	var found problems
	s.checkConflicts(&found)
	s.checkURLs(&found)
	s.checkPEM(&found)
	if s.Kubeconfig != "" {
		if _, err := parseKubeconfig(s.Kubeconfig); err != nil {
			found.add("kubeconfig", "%v", err)
		}
	}
	if !s.Unknown {
		s.Exec.check(&found)
		s.EKS.check(&found)
	}
	s.GKE.check(&found)
	s.AKS.check(&found)
	return found
}

// choice is an argument, and whether the user set it.
type choice struct {
	argument string
	set      bool
}

// exclusive reports every argument that is set after the first.
func (p *problems) exclusive(choices ...choice) {
	choices = slices.DeleteFunc(choices, func(c choice) bool { return !c.set })
	for i := 1; i < len(choices); i++ {
		p.add(choices[i].argument, "cannot be used together with %s. Remove one of them", choices[0].argument)
	}
}

func (s Settings) checkConflicts(found *problems) {
	found.exclusive(choice{"config_path", s.ConfigPath != ""}, choice{"config_paths", len(s.ConfigPaths) > 0},
		choice{"kubeconfig", s.Kubeconfig != ""})
	found.exclusive(choice{"cluster_ca_certificate", s.ClusterCACertificate != ""}, choice{"insecure", isTrue(s.Insecure)})

	logins := []choice{{"token", s.Token != ""}, {"username", s.hasPassword()}}
	if s.hasCloudLogin() {
		clouds := []choice{{"eks", s.EKS != nil}, {"gke", s.GKE != nil}, {"aks", s.AKS != nil}}
		logins = slices.Concat(clouds, logins, []choice{{"client_certificate", s.hasCertificate()}, {"exec", s.Exec != nil}})
	}
	found.exclusive(logins...)
}

func (s Settings) checkURLs(found *problems) {
	if s.Host != nil && *s.Host != "" {
		if _, ok := parseServer(*s.Host, "https"); !ok {
			found.add("host", "must be the API server's URL, such as https://cluster.example.com:6443, with no user name or query")
		}
	}
	if s.ProxyURL != "" {
		proxy, err := url.Parse(s.ProxyURL)
		if err != nil || proxy.Host == "" || !slices.Contains([]string{"http", "https", "socks5"}, proxy.Scheme) {
			found.add("proxy_url", "must be a URL that starts with http://, https:// or socks5://")
		}
	}
}

// parseServer reads an API server's address, which may lack its scheme.
func parseServer(host, scheme string) (*url.URL, bool) {
	if host = strings.TrimSpace(host); !strings.Contains(host, "://") {
		host = scheme + "://" + host
	}
	server, err := url.Parse(strings.TrimRight(host, "/"))
	ok := err == nil && (server.Scheme == "https" || server.Scheme == "http") &&
		server.Hostname() != "" && !strings.HasSuffix(server.Host, ":") &&
		server.User == nil && server.RawQuery == "" && server.Fragment == ""
	return server, ok
}

func (s Settings) checkPEM(found *problems) {
	before := len(*found)
	checkPEM(found, "cluster_ca_certificate", s.ClusterCACertificate, "certificate", cert.ParseCertsPEM)
	checkPEM(found, "client_certificate", s.ClientCertificate, "certificate", cert.ParseCertsPEM)
	checkPEM(found, "client_key", s.ClientKey, "private key", keyutil.ParsePrivateKeyPEM)
	if len(*found) > before || s.ClientCertificate == "" || s.ClientKey == "" {
		return
	}
	if _, err := tls.X509KeyPair(withoutBOM(s.ClientCertificate), withoutBOM(s.ClientKey)); err != nil {
		found.add("client_key", "does not belong to client_certificate")
	}
}

func checkPEM[T any](found *problems, argument, text, what string, parse func([]byte) (T, error)) {
	if text == "" {
		return
	}
	if _, err := parse(withoutBOM(text)); err != nil {
		found.add(argument, "is not a %s in PEM form. %s", what, contentsAdvice(text, "-----BEGIN"))
	}
}

// withoutBOM drops the byte order mark that some Windows editors save.
func withoutBOM(text string) []byte { return []byte(strings.TrimPrefix(text, "\ufeff")) }

// contentsAdvice names the likely mistake in an argument that should hold a
// file's contents, which always include the marker.
func contentsAdvice(text, marker string) string {
	if isEncoded(text, marker) {
		return "It is base64-encoded: wrap it in base64decode()"
	}
	if !strings.Contains(text, marker) {
		return "Give the contents, not a path: file() reads a file"
	}
	return "Check that it is whole, and keeps its line breaks"
}

func isEncoded(text, marker string) bool {
	decoded, err := base64.StdEncoding.DecodeString(text)
	return err == nil && strings.Contains(string(decoded), marker)
}

func (e *Exec) check(found *problems) {
	if e == nil {
		return
	}
	if e.Command == "" {
		found.add("exec.command", "must name the program that prints the credential")
	}
	const v1, v1beta1 = "client.authentication.k8s.io/v1", "client.authentication.k8s.io/v1beta1"
	if e.APIVersion != v1 && e.APIVersion != v1beta1 {
		found.add("exec.api_version", "must be %q or %q, not %q", v1, v1beta1, e.APIVersion)
	}
}

// checkComplete finds half a login, once the variables have had their turn.
func (s Settings) checkComplete() problems {
	var found problems
	if s.ClientCertificate != "" && s.ClientKey == "" {
		found.add("client_certificate", "needs client_key too")
	}
	if s.ClientKey != "" && s.ClientCertificate == "" {
		found.add("client_key", "needs client_certificate too")
	}
	if s.Password != "" && s.Username == "" {
		found.add("password", "needs username too")
	}
	return found
}
