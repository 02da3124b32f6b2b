package testcluster

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/keyutil"
)

type keyPair struct {
	template        *x509.Certificate
	key             *ecdsa.PrivateKey
	certPEM, keyPEM string
}

// issue makes a key and its certificate, which a nil issuer leaves self-signed.
func issue(template *x509.Certificate, issuer *keyPair) (*keyPair, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	pair := &keyPair{template: template, key: key}
	if issuer == nil {
		issuer = pair
	}
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().AddDate(1, 0, 0)
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.template, key.Public(), issuer.key)
	if err != nil {
		return nil, err
	}
	keyPEM, err := keyutil.MarshalPrivateKeyToPEM(key)
	pair.certPEM, pair.keyPEM = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})), string(keyPEM)
	return pair, err
}

func (c *Cluster) writeCredentials() error {
	ca, err := issue(&x509.Certificate{
		Subject: pkix.Name{CommonName: c.Context},
		IsCA:    true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}, nil)
	if err != nil {
		return err
	}
	server, err := issue(&x509.Certificate{
		Subject:     pkix.Name{CommonName: "kube-apiserver"},
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, DNSNames: []string{"localhost"},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}, ca)
	if err != nil {
		return err
	}
	admin, err := issue(&x509.Certificate{
		Subject:     pkix.Name{CommonName: "admin", Organization: []string{"system:masters"}},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	}, ca)
	if err != nil {
		return err
	}
	accountsKey, err := keyutil.MakeEllipticPrivateKeyPEM()
	if err != nil {
		return err
	}
	c.CA, c.Token, c.Kubeconfig = ca.certPEM, rand.Text(), c.file("kubeconfig")
	c.ClientCert, c.ClientKey = admin.certPEM, admin.keyPEM
	c.ServerCert, c.ServerKey = server.certPEM, server.keyPEM
	c.Client = NewClient(c.URL, c.CA, c.Token)
	kubeconfig, err := Kubeconfig(c)
	if err != nil {
		return err
	}
	return c.writeFiles(map[string]string{
		"host": c.URL, "kubeconfig": kubeconfig, "accounts.key": string(accountsKey),
		"token": c.Token, "tokens.csv": c.Token + ",token-admin,1,system:masters\n",
		"ca.crt": c.CA, "ca.key": ca.keyPEM,
		"admin.crt": c.ClientCert, "admin.key": c.ClientKey,
		"server.crt": c.ServerCert, "server.key": c.ServerKey,
	})
}

// Kubeconfig returns the text of a kubeconfig with one context for each
// cluster. The first is current.
func Kubeconfig(current *Cluster, others ...*Cluster) (string, error) {
	config := api.NewConfig()
	config.CurrentContext = current.Context
	for _, c := range append([]*Cluster{current}, others...) {
		config.Clusters[c.Context] = &api.Cluster{Server: c.URL, CertificateAuthorityData: []byte(c.CA)}
		config.AuthInfos[c.Context] = &api.AuthInfo{ClientCertificateData: []byte(c.ClientCert), ClientKeyData: []byte(c.ClientKey)}
		config.Contexts[c.Context] = &api.Context{Cluster: c.Context, AuthInfo: c.Context}
	}
	text, err := clientcmd.Write(*config)
	return string(text), err
}

// Connect returns an administrator's client for a cluster that another process
// runs in dir.
func Connect(dir string) (*Client, error) {
	host, hostErr := os.ReadFile(filepath.Join(dir, "host"))
	ca, caErr := os.ReadFile(filepath.Join(dir, "ca.crt"))
	token, tokenErr := os.ReadFile(filepath.Join(dir, "token"))
	return NewClient(string(host), string(ca), string(token)), errors.Join(hostErr, caErr, tokenErr)
}
