package cluster

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"hawser.local/hawser/internal/object"
)

// Landmark is a namespace, by which a cluster is recognised. It is zero if the
// account cannot see that namespace.
type Landmark struct {
	UID  string
	Born time.Time
}

type landmarkLookUp struct {
	gate  gate
	found *Landmark
}

// Identity returns the landmark that every cluster has from its start.
func (c *Client) Identity(ctx context.Context) (Landmark, error) {
	return c.Landmark(ctx, "kube-system")
}

// Landmark asks for a namespace until the cluster has answered once.
func (c *Client) Landmark(ctx context.Context, name string) (Landmark, error) {
	stored, _ := c.landmarks.LoadOrStore(name, &landmarkLookUp{gate: make(gate, 1)})
	lookUp := stored.(*landmarkLookUp) //nolint:forcetypeassert // Only these are stored.
	if err := lookUp.gate.enter(ctx); err != nil {
		return Landmark{}, err
	}
	defer lookUp.gate.leave()
	if lookUp.found != nil {
		return *lookUp.found, nil
	}

	var namespace object.Object
	response, err := c.Do(ctx, Request{Resource: Resource{APIVersion: "v1", Kind: "Namespace", Plural: "namespaces"}, Name: name})
	if err == nil {
		namespace, err = object.Decode(response.Body)
	}
	if err != nil && !apierrors.IsForbidden(err) && !apierrors.IsNotFound(err) {
		return Landmark{}, err
	}
	lookUp.found = &Landmark{UID: namespace.UID(), Born: c.Born(namespace)}
	return *lookUp.found, nil
}

// Born returns when an object was created, by our clock and to within a second. It is zero for nil.
func (c *Client) Born(o object.Object) time.Time {
	born, err := time.Parse(time.RFC3339, o.Text("metadata", "creationTimestamp"))
	if err != nil {
		return time.Time{}
	}
	return born.Add(-time.Duration(c.skew.Load()))
}
