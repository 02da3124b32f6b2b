// Package testcluster runs real Kubernetes control planes on loopback, for the
// tests, the demo and the benchmark. Each has its own ports and certificate
// authority, dials nothing but its own parts, and ends with this process.
package testcluster

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"

	"hawser.local/hawser/internal/testcluster/child"
)

// Level says how much of Kubernetes a cluster runs.
type Level int

const (
	// Bare is etcd and the API server. Nothing acts on objects, so a deleted
	// namespace stays Terminating.
	Bare Level = iota
	// Controllers adds the controller manager. Pods are made but stay Pending.
	Controllers
	// Full adds the scheduler and one simulated node, on which pods run.
	Full
)

// Cluster is a running control plane. Its embedded Client is an administrator.
type Cluster struct {
	*Client

	// Dir holds the logs, and these fields as files: host, ca.crt, admin.crt,
	// admin.key, token and kubeconfig.
	Dir        string
	URL        string
	CA         string // In PEM, like the certificates and keys below.
	ClientCert string
	ClientKey  string
	Token      string // An administrator's bearer token.
	Kubeconfig string // The path of a kubeconfig that logs in by certificate.
	Context    string // Its only context, which is also current.
	ServerCert string // Valid for 127.0.0.1 and localhost, so a test's own servers can use it too.
	ServerKey  string

	ports ports
	parts []part
}

type ports struct{ api, etcd, etcdPeer, kubelet int }

type part struct {
	name    string
	process *child.Process
}

// Start starts a cluster that keeps its files in dir, and waits until it is ready.
func Start(ctx context.Context, dir string, level Level) (*Cluster, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	// Another process can take a port between our choosing it and a part binding it.
	const attempts = 3
	for attempt := 1; ; attempt++ {
		c := &Cluster{Dir: dir}
		err := c.start(ctx, level)
		if err == nil {
			return c, nil
		}
		c.Stop()
		if !errors.Is(err, errExited) || attempt == attempts {
			return nil, fmt.Errorf("starting a control plane: %w", err)
		}
	}
}

func (c *Cluster) start(ctx context.Context, level Level) error {
	if err := c.choosePorts(); err != nil {
		return err
	}
	if err := c.writeCredentials(); err != nil {
		return err
	}
	steps := []func(context.Context) error{c.startEtcd, c.startAPIServer}
	if level >= Controllers {
		steps = append(steps, c.startControllers)
	}
	if level >= Full {
		steps = append(steps, c.startNode)
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Stop ends the cluster and deletes its objects. The logs stay in Dir.
func (c *Cluster) Stop() {
	for _, p := range slices.Backward(c.parts) {
		p.process.Kill()
	}
	c.parts = nil
	_ = os.RemoveAll(c.file("etcd")) // Best effort: the caller owns Dir.
}

func (c *Cluster) choosePorts() error {
	for _, port := range []*int{&c.ports.api, &c.ports.etcd, &c.ports.etcdPeer, &c.ports.kubelet} {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			return err
		}
		defer listener.Close() // Held until all are chosen, so that they differ.
		*port = listener.Addr().(*net.TCPAddr).Port
	}
	c.URL = "https://" + loopback(c.ports.api)
	c.Context = fmt.Sprintf("test-%d", c.ports.api)
	return nil
}

func (c *Cluster) file(name string) string { return filepath.Join(c.Dir, name) }

func (c *Cluster) writeFiles(files map[string]string) error {
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return err
	}
	for name, content := range files {
		if err := os.WriteFile(c.file(name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func loopback(port int) string { return fmt.Sprintf("127.0.0.1:%d", port) }
