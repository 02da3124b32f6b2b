// Package cluster decides which cluster a connection means, logs in to it and
// carries requests there.
//
// It never guesses a cluster: a connection is unknown (ErrUnknown,
// PendingError), missing (MissingError), unreachable (UnreachableError) or
// ready. Nothing is dialled before the first request. Passing faults are
// retried here and nowhere else, and only a Status from Kubernetes itself can
// say that an object is gone.
package cluster

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
)

// Settings are the arguments of one connection. An empty string is unset.
type Settings struct {
	Unknown bool    // Some argument has no value yet.
	Host    *string // Nil is unset; "" says that there is no cluster.

	Username, Password           string
	Token                        string
	ClientCertificate, ClientKey string
	Exec                         *Exec
	EKS                          *EKS
	GKE                          *GKE
	AKS                          *AKS

	ClusterCACertificate string
	TLSServerName        string
	Insecure             *bool
	ProxyURL             string

	Kubeconfig     string // The contents of a kubeconfig.
	ConfigPath     string
	ConfigPaths    []string
	LoadConfigFile *bool

	ConfigContext, ConfigContextCluster, ConfigContextAuthInfo string
}

// Exec logs in by running a credential plugin.
type Exec struct {
	APIVersion, Command string
	Args                []string
	Env                 map[string]string
}

// withEnvironment fills unset arguments from the KUBE_* variables. A variable
// completes what the arguments say, and never contradicts them.
func (s Settings) withEnvironment() (Settings, error) {
	if host := os.Getenv("KUBE_HOST"); s.Host == nil && host != "" {
		s.Host = &host
	}
	fill(&s.TLSServerName, "KUBE_TLS_SERVER_NAME")
	fill(&s.ProxyURL, "KUBE_PROXY_URL")
	fill(&s.ConfigContext, "KUBE_CTX")
	fill(&s.ConfigContextCluster, "KUBE_CTX_CLUSTER")
	fill(&s.ConfigContextAuthInfo, "KUBE_CTX_AUTH_INFO")
	s.fillLogin()

	if s.ClusterCACertificate == "" {
		if err := fillBool(&s.Insecure, "KUBE_INSECURE"); err != nil {
			return s, err
		}
	}
	if !isTrue(s.Insecure) {
		fill(&s.ClusterCACertificate, "KUBE_CLUSTER_CA_CERT_DATA")
	}
	if s.namesKubeconfig() {
		return s, nil
	}
	if fill(&s.ConfigPath, "KUBE_CONFIG_PATH"); s.ConfigPath == "" {
		s.ConfigPaths = filepath.SplitList(os.Getenv("KUBE_CONFIG_PATHS"))
	}
	err := fillBool(&s.LoadConfigFile, "KUBE_LOAD_CONFIG_FILE")
	return s, err
}

// fillLogin keeps a login from the environment from outranking the one that
// the arguments chose.
func (s *Settings) fillLogin() {
	open := !s.hasLogin()
	if open {
		fill(&s.Token, "KUBE_TOKEN")
	}
	if open || s.hasPassword() {
		fill(&s.Username, "KUBE_USER")
		fill(&s.Username, "KUBE_USERNAME")
		fill(&s.Password, "KUBE_PASSWORD")
	}
	if open || s.hasCertificate() {
		fill(&s.ClientCertificate, "KUBE_CLIENT_CERT_DATA")
		fill(&s.ClientKey, "KUBE_CLIENT_KEY_DATA")
	}
}

func fill(argument *string, variable string) {
	*argument = cmp.Or(*argument, os.Getenv(variable))
}

func fillBool(argument **bool, variable string) error {
	text := os.Getenv(variable)
	if *argument != nil || text == "" {
		return nil
	}
	value, err := strconv.ParseBool(text)
	if err != nil {
		return &ArgumentError{variable, "must be true or false, not " + strconv.Quote(text)}
	}
	*argument = &value
	return nil
}

func isTrue(flag *bool) bool  { return flag != nil && *flag }
func isFalse(flag *bool) bool { return flag != nil && !*flag }

func (s Settings) hasPassword() bool    { return s.Username != "" || s.Password != "" }
func (s Settings) hasCertificate() bool { return s.ClientCertificate != "" || s.ClientKey != "" }
func (s Settings) hasCloudLogin() bool  { return s.EKS != nil || s.GKE != nil || s.AKS != nil }

func (s Settings) hasLogin() bool {
	return s.Token != "" || s.hasPassword() || s.hasCertificate() || s.Exec != nil || s.hasCloudLogin()
}

func (s Settings) namesKubeconfig() bool {
	return s.Kubeconfig != "" || s.ConfigPath != "" || len(s.ConfigPaths) > 0
}

func (s Settings) namesContext() bool {
	return s.ConfigContext != "" || s.ConfigContextCluster != ""
}
