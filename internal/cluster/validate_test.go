package cluster

import (
	"encoding/base64"
	"strings"
	"testing"
)

func TestValidate(t *testing.T) {
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	own := clientPair()
	exec := &Exec{APIVersion: "client.authentication.k8s.io/v1", Command: "login"}
	const badHost = "host must be the API server's URL"
	tests := map[string]struct {
		settings Settings
		want     string // The start of the only error.
	}{
		"nothing":                 {Settings{}, ""},
		"several logins":          {Settings{Token: "t", Exec: exec, ClientCertificate: own.cert, ClientKey: own.key}, ""},
		"a key left to variables": {Settings{ClientCertificate: own.cert}, ""},
		"Windows PEM":             {Settings{ClientKey: "\ufeff" + strings.ReplaceAll(own.key, "\n", "\r\n")}, ""},
		"a host with a path":      {Settings{Host: new("https://rancher.test/k8s/clusters/c-1")}, ""},
		"unknown parts":           {Settings{Unknown: true, Exec: &Exec{}}, ""},
		"two kubeconfigs":         {Settings{ConfigPath: "a", ConfigPaths: []string{"b"}}, "config_paths cannot be used together with config_path"},
		"a CA and insecure":       {Settings{ClusterCACertificate: own.cert, Insecure: new(true)}, "insecure cannot be used together with cluster_ca_certificate"},
		"a token and a password":  {Settings{Token: "t", Username: "u"}, "username cannot be used together with token"},
		"a cloud and exec":        {Settings{GKE: &GKE{}, Exec: exec}, "exec cannot be used together with gke"},
		"two clouds":              {Settings{GKE: &GKE{}, AKS: &AKS{}}, "aks cannot be used together with gke"},
		"a bare scheme":           {Settings{Host: new("https://")}, badHost},
		"another scheme":          {Settings{Host: new("ftp://h.test")}, badHost},
		"a password in the host":  {Settings{Host: new("https://u:canary@h.test")}, badHost},
		"a bad proxy":             {Settings{ProxyURL: "u:canary@proxy.test"}, "proxy_url must be a URL"},
		"an encoded CA":           {Settings{ClusterCACertificate: encode(own.cert)}, "cluster_ca_certificate is not a certificate in PEM form. It is base64-encoded"},
		"a path for a key":        {Settings{ClientKey: "canary.pem"}, "client_key is not a private key in PEM form. Give the contents"},
		"a cut certificate":       {Settings{ClientCertificate: own.cert[:200]}, "client_certificate is not a certificate in PEM form. Check that it is whole"},
		"another's key":           {Settings{ClientCertificate: own.cert, ClientKey: serverPair().key}, "client_key does not belong to client_certificate"},
		"an encoded kubeconfig":   {Settings{Kubeconfig: encode(kubeconfigOf("canary"))}, "kubeconfig cannot be read (not in the form of a kubeconfig). It is base64-encoded"},
		"broken YAML":             {Settings{Kubeconfig: "clusters: []\nusers: canary: x"}, "kubeconfig cannot be read (yaml: line 2)"},
		"v1alpha1":                {Settings{Exec: &Exec{APIVersion: "client.authentication.k8s.io/v1alpha1", Command: "x"}}, "exec.api_version must be"},
		"no command":              {Settings{Exec: &Exec{APIVersion: exec.APIVersion}}, "exec.command must name"},
		"an ARN for a name":       {Settings{EKS: &EKS{ClusterName: "arn:aws:eks:x"}}, "eks.cluster_name must be"},
		"a name for an ARN":       {Settings{EKS: &EKS{ClusterName: "prod", RoleARN: "deploy"}}, "eks.role_arn must be an ARN"},
		"a path for an account":   {Settings{GKE: &GKE{ImpersonateServiceAccount: "projects/p/x"}}, "gke.impersonate_service_account must be"},
		"two Azure proofs":        {Settings{AKS: &AKS{ClientSecret: "canary", ManagedIdentity: true}}, "aks.managed_identity cannot be used together with aks.client_secret"},
		"no such Azure cloud":     {Settings{AKS: &AKS{Environment: "moon"}}, "aks.environment must be"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			found := test.settings.Validate()
			if len(found) != min(len(test.want), 1) {
				t.Fatalf("got %v, want %q", found, test.want)
			}
			for _, err := range found {
				if !strings.HasPrefix(err.Error(), test.want) || strings.Contains(err.Error(), "canary") {
					t.Errorf("got %q, want %q and no credential", err, test.want)
				}
			}
		})
	}
}
