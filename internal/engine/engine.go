// Package engine reads, writes, deletes and waits for Kubernetes objects of any
// kind. It knows nothing of Terraform.
//
// An object is known by its uid: the engine never changes, deletes or waits for
// a namesake. An object is gone only when the API server itself says so.
package engine

import (
	"context"
	"errors"
	"net/http"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/object"
)

// Engine acts on one cluster. It is safe for concurrent use, and concurrent
// calls share requests, so there should be one for each client.
type Engine struct {
	client   *cluster.Client
	reads    readBatches
	watches  feeds
	promises statusPromises
	bodies   customBodies
}

// New does no I/O.
func New(client *cluster.Client) *Engine { return &Engine{client: client} }

// Client returns the connection that the engine uses.
func (e *Engine) Client() *cluster.Client { return e.client }

// Resolve finds where an object's kind is served. A built-in kind costs no request.
func (e *Engine) Resolve(ctx context.Context, ref object.Ref) (cluster.Resource, error) {
	if kind := catalog.Lookup(ref.APIVersion, ref.Kind); kind != nil {
		return cluster.Resource{APIVersion: kind.APIVersion, Kind: kind.Kind, Plural: kind.Plural, Namespaced: kind.Namespaced}, nil
	}
	return e.client.Resolve(ctx, ref.APIVersion, ref.Kind)
}

// ask sends a request about one object and decodes the answer. The request's
// Resource, Namespace and Name come from ref. A kind that is not served gives a
// *cluster.NoKindError, even if it was served a moment ago.
func (e *Engine) ask(ctx context.Context, ref object.Ref, request cluster.Request) (object.Object, error) {
	request.Namespace, request.Name = ref.Namespace, ref.Name
	for pause := 50 * time.Millisecond; ; pause *= 2 {
		var err error
		if request.Resource, err = e.Resolve(ctx, ref); err != nil {
			return nil, err
		}
		answer, err := e.answer(ctx, request)
		if !pathUnknown(err) {
			return answer, err
		}
		// Only discovery can tell a CRD that is gone from a proxy that is lost,
		// and it lags a little behind.
		e.client.Forget(ref.APIVersion)
		if _, err := e.client.Resolve(ctx, ref.APIVersion, ref.Kind); err != nil {
			return nil, err
		}
		if pause > time.Second || !cluster.Sleep(ctx, pause) {
			return nil, err
		}
	}
}

// answer sends a request and decodes what comes back.
func (e *Engine) answer(ctx context.Context, request cluster.Request) (object.Object, error) {
	response, err := e.client.Do(ctx, request)
	if err != nil {
		return nil, err
	}
	return object.Decode(response.Body)
}

// pathUnknown reports a 404 that is not about an object.
func pathUnknown(err error) bool {
	if _, silent := errors.AsType[*cluster.UnreachableError](err); silent {
		return false
	}
	plain, ok := errors.AsType[*cluster.NotKubernetesError](err)
	return ok && plain.Code == http.StatusNotFound || apierrors.IsNotFound(err) && !objectNotFound(err)
}

func objectNotFound(err error) bool {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	return ok && apierrors.IsNotFound(err) && status.ErrStatus.Details != nil && status.ErrStatus.Details.Name != ""
}
