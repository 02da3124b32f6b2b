package e2e

import (
	"fmt"
	"sync/atomic"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster"
)

// cluster is a test's view of a control plane: it has a namespace there, and
// any error ends the test. The embedded Cluster's methods return errors instead.
type cluster struct {
	*testcluster.Cluster
	t         *testing.T
	namespace string
}

var namespaces atomic.Int64

func uniqueName() string { return fmt.Sprintf("test-%d", namespaces.Add(1)) }

func enter(t *testing.T, c *testcluster.Cluster, namespace string) cluster {
	t.Helper()
	must(t, c.CreateNamespace(t.Context(), namespace))
	return cluster{c, t, namespace}
}

// second returns the shared Bare cluster, with a namespace of the same name.
func (c cluster) second() cluster {
	c.t.Helper()
	return enter(c.t, try(bareCluster()).or(c.t), c.namespace)
}

// as writes under another field manager, such as "kubectl-edit".
func (c cluster) as(manager string) cluster { return c.through(c.As(manager)) }

// status reads and writes the status subresource.
func (c cluster) status() cluster { return c.through(c.Subresource("status")) }

func (c cluster) through(client *testcluster.Client) cluster {
	view := *c.Cluster
	view.Client = client
	c.Cluster = &view
	return c
}

// ref names an object in the test's namespace, which a cluster-scoped kind ignores.
func (c cluster) ref(apiVersion, kind, name string) object.Ref {
	return object.Ref{APIVersion: apiVersion, Kind: kind, Namespace: c.namespace, Name: name}
}

func (c cluster) get(ref object.Ref) object.Object {
	c.t.Helper()
	return try(c.Get(c.t.Context(), ref)).or(c.t)
}

func (c cluster) exists(ref object.Ref) bool {
	c.t.Helper()
	_, err := c.Get(c.t.Context(), ref)
	if apierrors.IsNotFound(err) {
		return false
	}
	must(c.t, err)
	return true
}

func (c cluster) expectGone(refs ...object.Ref) {
	c.t.Helper()
	for _, ref := range refs {
		if c.exists(ref) {
			c.t.Errorf("%s still exists", ref)
		}
	}
}

// put applies a YAML or JSON document, by default in the test's namespace.
func (c cluster) put(document string) object.Object {
	c.t.Helper()
	o := try(testcluster.Parse(document)).or(c.t)
	if o.Ref().Namespace == "" {
		o.Map("metadata")["namespace"] = c.namespace
	}
	return try(c.Apply(c.t.Context(), o)).or(c.t)
}

// patch sends a merge patch, written in YAML or JSON.
func (c cluster) patch(ref object.Ref, patch string) object.Object {
	c.t.Helper()
	return try(c.Patch(c.t.Context(), ref, types.MergePatchType, try(testcluster.Parse(patch)).or(c.t))).or(c.t)
}

// remove deletes an object and waits until it is gone.
func (c cluster) remove(ref object.Ref) {
	c.t.Helper()
	must(c.t, c.Delete(c.t.Context(), ref))
	eventually(c.t, ref.String()+" to go", func() bool { return !c.exists(ref) })
}
