package testcluster

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster/child"
	"hawser.local/hawser/internal/testcluster/toolbox"
)

var errExited = errors.New("exited")

func (c *Cluster) startEtcd(ctx context.Context) error {
	clients, peers := "http://"+loopback(c.ports.etcd), "http://"+loopback(c.ports.etcdPeer)
	err := c.launch(ctx, toolbox.Etcd,
		"--data-dir=etcd", "--unsafe-no-fsync",
		"--heartbeat-interval=20", "--election-timeout=100", // A lone member still waits to elect itself.
		"--listen-client-urls="+clients, "--advertise-client-urls="+clients,
		"--listen-peer-urls="+peers, "--initial-advertise-peer-urls="+peers, "--initial-cluster=default="+peers)
	if err != nil {
		return err
	}
	return c.await(ctx, "etcd", func(ctx context.Context) error {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", loopback(c.ports.etcd))
		if err != nil {
			return err
		}
		return conn.Close()
	})
}

func (c *Cluster) startAPIServer(ctx context.Context) error {
	err := c.launch(ctx, toolbox.APIServer,
		"--etcd-servers=http://"+loopback(c.ports.etcd),
		"--feature-gates=WatchList=false", // It needs progress requests, which etcd 3.4.16 lacks.
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port="+strconv.Itoa(c.ports.api),
		"--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.96.0.0/16",
		"--enable-aggregator-routing", // A Service with no endpoints then fails, and its cluster IP is not dialled.
		"--tls-cert-file=server.crt", "--tls-private-key-file=server.key", "--client-ca-file=ca.crt",
		"--token-auth-file=tokens.csv", "--authorization-mode=RBAC", "--allow-privileged",
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file=accounts.key", "--service-account-signing-key-file=accounts.key")
	if err != nil {
		return err
	}
	return c.await(ctx, "the API server", func(ctx context.Context) error {
		if _, err := c.Do(ctx, http.MethodGet, "/readyz", "", nil); err != nil {
			return err
		}
		_, err := c.Get(ctx, object.Ref{APIVersion: "v1", Kind: "Namespace", Name: "default"})
		return err
	})
}

func (c *Cluster) startControllers(ctx context.Context) error {
	err := c.launch(ctx, toolbox.ControllerManager,
		"--kubeconfig=kubeconfig", "--secure-port=0", "--leader-elect=false",
		"--kube-api-qps=500", "--kube-api-burst=1000",
		// Pods have loopback addresses, which endpoints may not hold, and nodes send no heartbeat.
		"--controllers=*,-endpoints-controller,-endpointslice-controller,-node-lifecycle-controller",
		"--service-account-private-key-file=accounts.key", "--root-ca-file=ca.crt",
		"--cluster-signing-cert-file=ca.crt", "--cluster-signing-key-file=ca.key",
		"--flex-volume-plugin-dir="+c.file("volume-plugins")) // The default is created under /usr.
	if err != nil {
		return err
	}
	return c.await(ctx, "the controllers", func(ctx context.Context) error {
		_, err := c.Get(ctx, object.Ref{APIVersion: "v1", Kind: "ServiceAccount", Namespace: "default", Name: "default"})
		return err
	})
}

// launch starts one part in Dir, with no ambient settings and a log of its own.
func (c *Cluster) launch(ctx context.Context, tool toolbox.Tool, args ...string) error {
	path, err := tool.Path(ctx)
	if err != nil {
		return err
	}
	log, err := os.Create(c.file(tool.Name + ".log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.CommandContext(context.WithoutCancel(ctx), path, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.Dir, log, log
	cmd.Env = []string{"HOME=" + c.Dir, "GOGC=300"} // Trades memory for CPU, which tests run short of first.
	process, err := child.Start(cmd)
	if err != nil {
		return err
	}
	c.parts = append(c.parts, part{tool.Name, process})
	return nil
}

// await polls until check passes, and gives up as soon as any part has exited.
func (c *Cluster) await(ctx context.Context, what string, check func(context.Context) error) error {
	var last error
	err := wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, 3*time.Minute, true, func(ctx context.Context) (bool, error) {
		last = check(ctx)
		return last == nil, c.exitedPart()
	})
	if err != nil {
		return fmt.Errorf("waiting for %s: %w", what, errors.Join(err, last))
	}
	return nil
}

func (c *Cluster) exitedPart() error {
	for _, p := range c.parts {
		if p.process.Exited() {
			log, _ := os.ReadFile(c.file(p.name + ".log"))
			return fmt.Errorf("%s %w; its log ends:\n%s", p.name, errExited, log[max(0, len(log)-2000):])
		}
	}
	return nil
}
