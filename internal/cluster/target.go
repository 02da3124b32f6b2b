package cluster

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // Kubeconfigs with auth-provider: oidc.
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
)

// target is a server and a user, after arguments, variables, the kubeconfig and
// the pod have each had their say.
type target struct {
	cluster  api.Cluster
	user     api.AuthInfo
	context  string
	userName string
	source   *kubeconfig // Nil without a kubeconfig.
	origin   string      // Where the user came from, for messages.
}

// findTarget applies the order of precedence. podDir is where a pod's
// credentials are mounted, or "" if this connection may not use them.
func (s Settings) findTarget(name, podDir string) (target, error) {
	if s.Host != nil && *s.Host == "" {
		return target{}, &MissingError{Name: name, EmptyHost: true}
	}
	if found := slices.Concat(s.Validate(), s.checkComplete()); len(found) > 0 {
		return target{}, found[0]
	}
	config, err := s.loadKubeconfig()
	if err != nil {
		return target{}, err
	}

	var found target
	switch {
	case config != nil:
		if found, err = config.choose(s); err != nil {
			return target{}, err
		}
		found.origin = fmt.Sprintf("of kubeconfig user %q", found.userName)
	case s.Host == nil:
		var inPod bool
		meansElsewhere := s.namesKubeconfig() || s.namesContext() || s.hasCloudLogin()
		if found, inPod = podTarget(podDir); !inPod || meansElsewhere {
			return target{}, &MissingError{Name: name}
		}
	}
	found.overrideLogin(s)
	return found, found.overrideServer(s)
}

func podTarget(dir string) (target, bool) {
	host, port := os.Getenv("KUBERNETES_SERVICE_HOST"), os.Getenv("KUBERNETES_SERVICE_PORT")
	token := filepath.Join(dir, "token")
	return target{
		cluster: api.Cluster{Server: "https://" + net.JoinHostPort(host, port), CertificateAuthority: filepath.Join(dir, "ca.crt")},
		user:    api.AuthInfo{TokenFile: token},
		origin:  "of the pod's service account",
	}, dir != "" && host != "" && port != "" && exists(token)
}

// overrideLogin replaces the user whole, or a kubeconfig's good certificate
// would hide a wrong token.
func (t *target) overrideLogin(s Settings) {
	if !s.hasLogin() {
		return
	}
	t.origin = "from the provider's arguments or KUBE_* variables"
	t.user = api.AuthInfo{
		Token:                 strings.TrimSpace(s.Token),
		Username:              s.Username,
		Password:              s.Password,
		ClientCertificateData: withoutBOM(s.ClientCertificate),
		ClientKeyData:         withoutBOM(s.ClientKey),
	}
	if s.Exec == nil {
		return
	}
	t.user.Exec = &api.ExecConfig{
		APIVersion:      s.Exec.APIVersion,
		Command:         s.Exec.Command,
		Args:            s.Exec.Args,
		InteractiveMode: api.IfAvailableExecInteractiveMode,
	}
	for _, name := range slices.Sorted(maps.Keys(s.Exec.Env)) {
		t.user.Exec.Env = append(t.user.Exec.Env, api.ExecEnvVar{Name: name, Value: s.Exec.Env[name]})
	}
}

func (t *target) overrideServer(s Settings) error {
	c := &t.cluster
	if s.Host != nil {
		c.Server = *s.Host
	}
	if s.ClusterCACertificate != "" || isTrue(s.Insecure) {
		c.CertificateAuthority, c.CertificateAuthorityData = "", withoutBOM(s.ClusterCACertificate)
		c.InsecureSkipTLSVerify = isTrue(s.Insecure)
	}
	if s.TLSServerName != "" {
		c.TLSServerName = s.TLSServerName
	}
	if c.ProxyURL == "" {
		c.ProxyURL = s.ProxyURL
	}

	// Only a bare address with nothing to protect, as for kubectl proxy, means http.
	scheme := "http"
	if s.hasLogin() || t.userName != "" || c.InsecureSkipTLSVerify || c.TLSServerName != "" ||
		c.CertificateAuthority != "" || len(c.CertificateAuthorityData) > 0 {
		scheme = "https"
	}
	server, ok := parseServer(c.Server, scheme)
	if !ok {
		return fmt.Errorf("the server of context %q is not an http or https URL without a user name or query", t.context)
	}
	c.Server = server.String()
	return nil
}

// restConfig leaves out all credentials if the server's URL is not https.
func (t target) restConfig() (*rest.Config, error) {
	registerSecrets(t)
	name := cmp.Or(t.context, "provider") // Appears in clientcmd's errors.
	config := api.Config{
		Clusters:  map[string]*api.Cluster{name: &t.cluster},
		AuthInfos: map[string]*api.AuthInfo{name: &t.user},
		Contexts:  map[string]*api.Context{name: {Cluster: name, AuthInfo: name}},
	}
	built, err := clientcmd.NewNonInteractiveClientConfig(config, name, &clientcmd.ConfigOverrides{}, nil).ClientConfig()
	if err != nil {
		return nil, err
	}
	built.AuthConfigPersister = forgetful{}
	if t.source != nil && t.source.files != nil {
		// An OIDC refresh token may work only once, so its successor must be saved.
		built.AuthConfigPersister = clientcmd.PersisterForUser(t.source.files, t.userName)
	}
	return built, nil
}

// forgetful stands in where there is no file to save refreshed tokens to.
type forgetful struct{}

func (forgetful) Persist(map[string]string) error { return nil }
