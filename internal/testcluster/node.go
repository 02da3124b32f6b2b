package testcluster

import (
	"context"
	_ "embed"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/types"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster/toolbox"
)

// A pod on the simulated node is ready at once, and a Job's pod then succeeds,
// unless a container has one of these images, with any tag.
const (
	ImageMissing = "test.invalid/missing" // Stays in ImagePullBackOff.
	ImageCrash   = "test.invalid/crash"   // Stays in CrashLoopBackOff.
	ImageFail    = "test.invalid/fail"    // Exits with 1 and fails its pod. For Jobs.
	ImageSlow    = "test.invalid/slow"    // Takes 3 seconds to start.
	ImageEndless = "test.invalid/endless" // Keeps running, even in a Job.
)

const (
	// NodeName names the node of a Full cluster. Other nodes run no pods.
	NodeName = "node"
	// ContainerLog is the one line in every container's log.
	ContainerLog = "the last words of a simulated container"
)

//go:embed kwok.yaml
var kwokConfig string

const nodeTemplate = `
apiVersion: v1
kind: Node
metadata:
  name: %[1]s
  labels: {kubernetes.io/hostname: %[1]s, kubernetes.io/os: linux}
status:
  addresses: [{type: InternalIP, address: 127.0.0.1}]
  daemonEndpoints: {kubeletEndpoint: {Port: %[2]d}}
  capacity: &size {cpu: 1k, memory: 4Ti, ephemeral-storage: 4Ti, pods: 10k}
  allocatable: *size`

func (c *Cluster) startNode(ctx context.Context) error {
	if err := c.registerNode(ctx); err != nil {
		return err
	}
	err := c.writeFiles(map[string]string{
		"kwok.yaml":     kwokConfig,
		"container.log": "2026-01-01T00:00:00.000000000Z stdout F " + ContainerLog + "\n",
	})
	if err != nil {
		return err
	}
	err = c.launch(ctx, toolbox.Scheduler,
		"--kubeconfig=kubeconfig", "--secure-port=0", "--leader-elect=false", "--kube-api-qps=500", "--kube-api-burst=1000")
	if err != nil {
		return err
	}
	err = c.launch(ctx, toolbox.Kwok,
		"--kubeconfig=kubeconfig", "--config=kwok.yaml", "--manage-single-node="+NodeName,
		"--node-lease-duration-seconds=0", "--node-ip=127.0.0.1", "--cidr=127.1.0.0/16",
		"--server-address="+loopback(c.ports.kubelet), "--tls-cert-file=server.crt", "--tls-private-key-file=server.key")
	if err != nil {
		return err
	}
	return c.await(ctx, "the node", func(ctx context.Context) error {
		node, err := c.Get(ctx, object.Ref{APIVersion: "v1", Kind: "Node", Name: NodeName})
		if err == nil && len(node.Items("status", "conditions")) == 0 {
			return errors.New("kwok has not reported on it")
		}
		return err
	})
}

func (c *Cluster) registerNode(ctx context.Context) error {
	node, err := Parse(fmt.Sprintf(nodeTemplate, NodeName, c.ports.kubelet))
	if err != nil {
		return err
	}
	if _, err := c.Create(ctx, node); err != nil {
		return err
	}
	// Admission taints a new node as not ready, and the controller that lifts that is off.
	_, err = c.Patch(ctx, node.Ref(), types.MergePatchType, object.Object{"spec": object.Object{"taints": nil}})
	return err
}
